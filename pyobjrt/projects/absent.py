"""The parts of Apple's platforms that pyobjrt leaves out on purpose, and their names."""

import re
from collections.abc import Iterable
from pathlib import Path

HEADER = Path(__file__).with_name("absent.h")
CLASS_PREFIX = "PyobjrtAbsent"  # of the names that its classes have at run time
SWIFT = "Swift"

FRAMEWORKS = {
    "UIKit": "UIKit",
    "CoreData": "Core Data",
    **dict.fromkeys(("AppKit", "Carbon", "ApplicationServices"), "AppKit"),
    **dict.fromkeys(("CFNetwork", "SystemConfiguration", "Network", "CloudKit"), "networking"),
    **{
        name: name
        for name in (
            *("QuartzCore", "Quartz", "WebKit", "WatchKit", "MapKit", "MessageUI", "QuickLook"),
            *("CoreText", "CoreImage", "ImageIO", "AVFoundation", "AVKit", "MediaPlayer", "Photos"),
            *("StoreKit", "SpriteKit", "SceneKit", "GameKit", "GLKit", "Metal", "OpenGLES"),
            *("OpenGL", "AssetsLibrary", "Social", "SafariServices", "UserNotifications"),
        )
    },
}
SWIFT_FRAMEWORKS = ("Quick", "Nimble")

NAMES = {
    "UIKit": r"UI[A-Z][a-z]\w+|UI_[A-Z_]+",
    "Core Data": r"NS(Managed|Entity|Fetch|Persistent|(Attribute|Relationship|Property)Description"
    r"|\w+AttributeType\b|\w+QueueConcurrencyType\b|\w+StoreType\b|MergePolicy|Mapping[MP])\w*",
    "networking": r"NS(Mutable|Cached)?(URL(Connection|Session|Request|Response|Protocol|Cache"
    r"|Credential|Protection|Authentication|Download)|HTTP|NetService|Host\b|SocketPort)\w*"
    r"|k?(CF(HTTP|Host|Socket|Net)|SC(Network|Dynamic))\w+",
    "AppKit": r"NSApp|NS(Application(?!\w*Directory)|View|Window(?!s)"
    r"|Responder|Control|Color|Font|Image|Bitmap|Button"
    r"|Text(?!Checking)|Table|Outline|Menu|Event|Screen|Bezier|Cell|Alert|Panel|Workspace|Nib"
    r"|Pasteboard|Graphics|Gradient|Layout|Scroll|Slider|Cursor|Document(?!Directory|ationDir)"
    r"|(Object|Array|Tree|UserDefaults)Controller|(Mutable)?ParagraphStyle|Shadow|Storyboard"
    r"|CollectionView|StatusBar|Toolbar|Sound|KeyValueBinding)\w*|NS\w+(BindingOption|AttributeName)",
    "QuartzCore": r"k?CA[A-Z][a-z]\w+",
    "drawing": r"k?CG(Context|Color|Image|Path|Bitmap|Gradient|Font|Layer|Data|PDF|Event)\w*",
}
ANY_NAME = re.compile(rf"\b(?:{'|'.join(NAMES.values())})\b")


def lookalikes(classes: Iterable[str]) -> tuple[str, ...]:
    """Those of a project's classes that are merely named like an absent framework's."""
    stood_for = set(ANY_NAME.findall(HEADER.read_text()))
    return tuple(sorted(set(filter(ANY_NAME.fullmatch, classes)) - stood_for))


def framework_of_name(name: str, own: tuple[str, ...] = ()) -> str | None:
    """`own` are a project's lookalikes, after which it names its types and constants too."""
    if name.removeprefix("k").startswith(own):
        return None
    return next((each for each, pattern in NAMES.items() if re.fullmatch(pattern, name)), None)


def framework_of_superclass(symbol: str, own: tuple[str, ...]) -> str | None:
    """Only a subclass refers to a metaclass."""
    _, is_metaclass, name = symbol.partition("OBJC_METACLASS_$_")
    return framework_of_name(name.removeprefix(CLASS_PREFIX), own) if is_metaclass else None


def framework_of_header(spelled: str) -> str | None:
    folder = spelled.partition("/")[0]
    is_swift = spelled.endswith("-Swift.h") or folder.removesuffix(".h") in SWIFT_FRAMEWORKS
    return SWIFT if is_swift else FRAMEWORKS.get(folder)
