"""Foundation's classes, constants and functions, and conversions to and from Python's values."""

# The bridge imports a module of this package for the first string that it returns, so every name
# here is loaded only when it is asked for.
import sys

from pyobjrt import _foundation
from pyobjrt._foundation import ns_from_py as ns_from_py
from pyobjrt._foundation import py_from_ns as py_from_ns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pyobjrt.foundation.constants import *  # noqa: F403
    from pyobjrt.foundation.dispatch import *  # noqa: F403
    from pyobjrt.foundation.functions import *  # noqa: F403
    from pyobjrt.foundation.geometry import *  # noqa: F403
    from pyobjrt.foundation.observing import *  # noqa: F403

_CLASSES = """
    NSObject NSProxy NSString NSMutableString NSConstantString NSCharacterSet
    NSFileManager NSDirectoryEnumerator NSFileHandle NSPipe NSStream NSInputStream
    NSOutputStream NSUserDefaults NSValueTransformer NSSecureUnarchiveFromDataTransformer
    NSKeyedArchiver NSKeyedUnarchiver
    NSBundle NSProcessInfo NSPropertyListSerialization
    NSValue NSNumber NSNull NSData NSMutableData NSError NSException NSAssertionHandler
    NSArray NSMutableArray NSDictionary NSMutableDictionary NSSet NSMutableSet NSCountedSet
    NSHashTable NSMapTable NSIndexSet NSMutableIndexSet NSEnumerator NSJSONSerialization
    NSPointerArray NSSortDescriptor NSScanner NSCoder
    NSOrderedCollectionChange NSOrderedCollectionDifference
    NSOrderedSet NSMutableOrderedSet NSPointerFunctions NSUUID NSCache NSIndexPath
    NSDecimalNumber NSDecimalNumberHandler
    NSPredicate NSComparisonPredicate NSCompoundPredicate NSExpression
    NSMethodSignature NSInvocation NSNotification NSNotificationCenter
    NSAutoreleasePool NSThread NSRunLoop NSTimer NSDate NSPort NSMachPort
    NSMutableCharacterSet NSRegularExpression NSTextCheckingResult NSAttributedString
    NSMutableAttributedString NSURL NSURLComponents NSURLQueryItem NSLocale NSTimeZone NSCalendar
    NSDateComponents NSDateInterval NSFormatter NSDateFormatter NSISO8601DateFormatter
    NSNumberFormatter
    NSLock NSRecursiveLock NSCondition NSConditionLock NSNotificationQueue NSProgress
    NSOperation NSBlockOperation NSInvocationOperation NSOperationQueue
""".split()  # noqa: SIM905

_PROTOCOLS = ["NSCopying", "NSMutableCopying", "NSFastEnumeration", "NSCoding", "NSSecureCoding"]
_PROTOCOLS += ["NSCacheDelegate", "NSDiscardableContent", "NSDecimalNumberBehaviors"]

_STRINGS = """
    NSDecimalNumberExactnessException NSDecimalNumberOverflowException
    NSDecimalNumberUnderflowException NSDecimalNumberDivideByZeroException
    NSGenericException NSRangeException NSInvalidArgumentException NSMallocException
    NSFileType NSFileSize NSFileModificationDate NSFilePosixPermissions
    NSFileHandleOperationException NSStreamDataWrittenToMemoryStreamKey
    NSUserDefaultsDidChangeNotification NSGlobalDomain
    NSKeyedArchiveRootObjectKey
    NSFilePathErrorKey NSURLErrorKey NSLocalizedFailureErrorKey NSParseErrorException
    NSInvalidArchiveOperationException NSInvalidUnarchiveOperationException
    NSInternalInconsistencyException NSUndefinedKeyException NSDestinationInvalidException
    NSCocoaErrorDomain NSPOSIXErrorDomain NSLocalizedDescriptionKey NSUnderlyingErrorKey
    NSLocalizedFailureReasonErrorKey NSLocalizedRecoverySuggestionErrorKey
    NSDebugDescriptionErrorKey NSAssertionHandlerKey NSDefaultRunLoopMode NSRunLoopCommonModes
    NSThreadWillExitNotification NSWillBecomeMultiThreadedNotification
    NSInvocationOperationVoidResultException NSInvocationOperationCancelledException
    NSStringTransformLatinToKatakana NSStringTransformLatinToHiragana NSStringTransformLatinToHangul
    NSStringTransformLatinToArabic NSStringTransformLatinToHebrew NSStringTransformLatinToThai
    NSStringTransformLatinToCyrillic NSStringTransformLatinToGreek NSStringTransformToLatin
    NSStringTransformMandarinToLatin NSStringTransformHiraganaToKatakana
    NSStringTransformFullwidthToHalfwidth NSStringTransformToXMLHex NSStringTransformToUnicodeName
    NSStringTransformStripCombiningMarks NSStringTransformStripDiacritics
    NSCharacterConversionException NSLocaleIdentifier NSLocaleCalendar NSLocaleUsesMetricSystem
    NSLocaleMeasurementSystem NSLocaleLanguageCode NSLocaleCountryCode NSLocaleScriptCode
    NSLocaleVariantCode NSLocaleExemplarCharacterSet NSLocaleCollationIdentifier
    NSLocaleCollatorIdentifier NSLocaleDecimalSeparator NSLocaleGroupingSeparator
    NSLocaleCurrencySymbol NSLocaleCurrencyCode NSLocaleQuotationBeginDelimiterKey
    NSLocaleQuotationEndDelimiterKey NSLocaleAlternateQuotationBeginDelimiterKey
    NSLocaleAlternateQuotationEndDelimiterKey NSCalendarIdentifierGregorian
    NSCalendarIdentifierBuddhist NSCalendarIdentifierChinese NSCalendarIdentifierCoptic
    NSCalendarIdentifierEthiopicAmeteMihret NSCalendarIdentifierEthiopicAmeteAlem
    NSCalendarIdentifierHebrew NSCalendarIdentifierISO8601 NSCalendarIdentifierIndian
    NSCalendarIdentifierIslamic NSCalendarIdentifierIslamicCivil NSCalendarIdentifierIslamicTabular
    NSCalendarIdentifierIslamicUmmAlQura NSCalendarIdentifierJapanese NSCalendarIdentifierPersian
    NSCalendarIdentifierRepublicOfChina NSURLFileScheme
    NSKeyValueChangeKindKey NSKeyValueChangeNewKey NSKeyValueChangeOldKey
    NSKeyValueChangeIndexesKey NSKeyValueChangeNotificationIsPriorKey
""".split()  # noqa: SIM905

_MODULES = ("constants", "functions", "observing", "geometry", "dispatch")
_PREFIXES = ("NS", "CG", "dispatch_", "DISPATCH_", "literal", "observe", "Observation", "Change")


def _module(name: str) -> "Any":
    __import__(f"{__name__}.{name}")
    return sys.modules[f"{__name__}.{name}"]


def _find(name: str) -> object:
    # Classes go by their symbols, because a user's class may have taken one's name.
    if name in _CLASSES:
        return _foundation.exported_class(f"OBJC_CLASS_$_{name}")
    if name in _STRINGS:
        return _foundation.exported_object(name)
    if name in _PROTOCOLS:
        return sys.modules["pyobjrt"].ObjCProtocol(name)
    if name == "__all__":
        provided = (
            n for module in _MODULES for n in dir(_module(module)) if n.startswith(_PREFIXES)
        )
        return sorted({"ns_from_py", "py_from_ns", *_CLASSES, *_PROTOCOLS, *_STRINGS, *provided})
    if name in _MODULES:
        return _module(name)
    for module in map(_module, _MODULES if name.startswith(_PREFIXES) else ()):
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __getattr__(name: str) -> "Any":
    value = globals()[name] = _find(name)
    return value


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
