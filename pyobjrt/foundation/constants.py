"""Foundation's numeric constants."""

from pyobjrt.foundation.text_constants import *  # noqa: F403

NSNotFound = NSIntegerMax = 2**63 - 1
NSIntegerMin = -(2**63)
NSUIntegerMax = 2**64 - 1

NSOrderedAscending = -1
NSOrderedSame = 0
NSOrderedDescending = 1

NSEnumerationConcurrent = 1
NSEnumerationReverse = 2
NSSortConcurrent = 1
NSSortStable = 16
NSBinarySearchingFirstEqual = 1 << 8
NSBinarySearchingLastEqual = 1 << 9
NSBinarySearchingInsertionIndex = 1 << 10

NSCaseInsensitiveSearch = 1
NSLiteralSearch = 2
NSBackwardsSearch = 4
NSAnchoredSearch = 8
NSNumericSearch = 64

NSASCIIStringEncoding = 1
NSUTF8StringEncoding = 4
NSISOLatin1StringEncoding = 5
NSUTF16StringEncoding = NSUnicodeStringEncoding = 10
NSUTF16BigEndianStringEncoding = 0x90000100
NSUTF16LittleEndianStringEncoding = 0x94000100

NSPointerFunctionsStrongMemory = NSHashTableStrongMemory = NSMapTableStrongMemory = 0
NSPointerFunctionsOpaqueMemory = 2
NSPointerFunctionsWeakMemory = NSHashTableWeakMemory = NSMapTableWeakMemory = 5
NSPointerFunctionsObjectPersonality = 0
NSPointerFunctionsOpaquePersonality = 1 << 8
NSPointerFunctionsObjectPointerPersonality = 2 << 8
NSHashTableObjectPointerPersonality = NSMapTableObjectPointerPersonality = 2 << 8
NSPointerFunctionsIntegerPersonality = 5 << 8
NSPointerFunctionsCopyIn = NSHashTableCopyIn = NSMapTableCopyIn = 1 << 16

NSRoundPlain = 0
NSRoundDown = 1
NSRoundUp = 2
NSRoundBankers = 3
NSDecimalNoScale = 32767

NSJSONReadingMutableContainers = 1
NSJSONReadingMutableLeaves = 2
NSJSONReadingFragmentsAllowed = 4
NSJSONReadingJSON5Allowed = 8
NSJSONReadingTopLevelDictionaryAssumed = 16
NSJSONWritingPrettyPrinted = 1
NSJSONWritingSortedKeys = 2
NSJSONWritingFragmentsAllowed = 4
NSJSONWritingWithoutEscapingSlashes = 8

NSKeyValueObservingOptionNew = 1
NSKeyValueObservingOptionOld = 2
NSKeyValueObservingOptionInitial = 4
NSKeyValueObservingOptionPrior = 8

NSKeyValueChangeSetting = 1
NSKeyValueChangeInsertion = 2
NSKeyValueChangeRemoval = 3
NSKeyValueChangeReplacement = 4

NSKeyValueUnionSetMutation = 1
NSKeyValueMinusSetMutation = 2
NSKeyValueIntersectSetMutation = 3
NSKeyValueSetSetMutation = 4

NSDataWritingAtomic = 1
NSDataWritingWithoutOverwriting = 2
NSDataSearchBackwards = 1
NSDataSearchAnchored = 2
NSDataBase64Encoding64CharacterLineLength = 1
NSDataBase64Encoding76CharacterLineLength = 2
NSDataBase64EncodingEndLineWithCarriageReturn = 16
NSDataBase64EncodingEndLineWithLineFeed = 32
NSDataBase64DecodingIgnoreUnknownCharacters = 1

NSPropertyListImmutable = 0
NSPropertyListMutableContainers = 1
NSPropertyListMutableContainersAndLeaves = 2
NSPropertyListOpenStepFormat = 1
NSPropertyListXMLFormat_v1_0 = 100
NSPropertyListBinaryFormat_v1_0 = 200
NSDecodingFailurePolicyRaiseException = 0
NSDecodingFailurePolicySetErrorAndReturn = 1

NSDocumentDirectory = 9
NSCachesDirectory = 13
NSApplicationSupportDirectory = 14
NSUserDomainMask = 1
NSDirectoryEnumerationSkipsSubdirectoryDescendants = 1
NSDirectoryEnumerationSkipsHiddenFiles = 4

NSOperationQueuePriorityVeryLow = -8
NSOperationQueuePriorityLow = -4
NSOperationQueuePriorityNormal = 0
NSOperationQueuePriorityHigh = 4
NSOperationQueuePriorityVeryHigh = 8
NSOperationQueueDefaultMaxConcurrentOperationCount = -1
NSQualityOfServiceDefault = -1
NSQualityOfServiceBackground = 0x09
NSQualityOfServiceUtility = 0x11
NSQualityOfServiceUserInitiated = 0x19
NSQualityOfServiceUserInteractive = 0x21
NSPostWhenIdle = 1
NSPostASAP = 2
NSPostNow = 3
NSNotificationNoCoalescing = 0
NSNotificationCoalescingOnName = 1
NSNotificationCoalescingOnSender = 2
