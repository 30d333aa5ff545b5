"""What is made of each kind of description, with no compiler."""

import codecs
import json
import plistlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyobjrt.projects import ProjectError, code, read_project, ruby
from pyobjrt.projects.settings import Settings

PBXPROJ = r"""// !$*UTF8*$!
{ rootObject = P /* Project object */; objects = {
/* End one section */
/* Begin another */
  P = {isa = PBXProject; mainGroup = G; targets = (IOS, MAC, TEST, SYNC, SCRIPT); buildConfigurationList = PL;};
  G = {isa = PBXGroup; children = (SRC, t, base, json, folder); sourceTree = "<group>";};
  SRC = {isa = PBXGroup; children = (a, b, c, h); path = source; sourceTree = "<group>";};
  a = {isa = PBXFileReference; path = A.m; sourceTree = "<group>";};
  b = {isa = PBXFileReference; path = "Source/Caf\U00e9.m"; sourceTree = SOURCE_ROOT;};
  c = {isa = PBXFileReference; path = Phone.m; sourceTree = "<group>";};
  h = {isa = PBXFileReference; path = Lib.h; sourceTree = "<group>";};
  t = {isa = PBXFileReference; path = Tests/ATests.m; sourceTree = "<group>";};
  json = {isa = PBXFileReference; path = Tests/data.json; sourceTree = "<group>";};
  base = {isa = PBXFileReference; path = Config/Debug.xcconfig; sourceTree = "<group>";};
  z = {isa = PBXFileReference; path = usr/lib/libz.1.tbd; sourceTree = SDKROOT;};
  folder = {isa = PBXFileSystemSynchronizedRootGroup; path = Tool; exceptions = (X); sourceTree = "<group>";};
  X = {isa = PBXFileSystemSynchronizedBuildFileExceptionSet; membershipExceptions = (Old.m); target = SYNC;};
  fa = {fileRef = a;}; fc = {fileRef = c; platformFilter = ios;}; ft = {fileRef = t;};
  fb = {fileRef = b; settings = {COMPILER_FLAGS = "-fno-objc-arc -fplugin=evil.so -Wall -I$(SRCROOT)/Tool";};};
  fj = {fileRef = json;}; fz = {fileRef = z;};
  S = {isa = PBXSourcesBuildPhase; files = (fa, fb, fc);};
  F = {isa = PBXFrameworksBuildPhase; files = (fz);};
  TS = {isa = PBXSourcesBuildPhase; files = (ft);};
  TR = {isa = PBXResourcesBuildPhase; files = (fj);};
  SH = {isa = PBXShellScriptBuildPhase; shellScript = "touch ran; echo \"a // b\"";};
  IOS = {name = Mobile; productType = "com.apple.product-type.framework"; buildPhases = (S); buildConfigurationList = IL;};
  MAC = {name = Desktop; productType = "com.apple.product-type.framework"; buildPhases = (S, F, SH); buildConfigurationList = ML;};
  TEST = {name = LibTests; productType = "com.apple.product-type.bundle.unit-test"; buildPhases = (TS, TR); dependencies = (D);};
  SYNC = {name = tool; productType = "com.apple.product-type.tool"; fileSystemSynchronizedGroups = (folder);};
  SCRIPT = {name = Lint; buildPhases = (SH);};
  D = {target = MAC;};
  PL = {buildConfigurations = (PR, PD);}; IL = {buildConfigurations = (ID);}; ML = {buildConfigurations = (MD);};
  PR = {name = Release; buildSettings = {GCC_PREPROCESSOR_DEFINITIONS = RELEASE;};};
  PD = {name = Debug; baseConfigurationReference = base; buildSettings = {PRODUCT_NAME = "$(PROJECT_NAME)";};};
  ID = {name = Debug; buildSettings = {SDKROOT = iphoneos;};};
  MD = {name = Debug; buildSettings = {SDKROOT = macosx; GCC_PREFIX_HEADER = "$(SRCROOT)/Source/Prefix.pch";
    HEADER_SEARCH_PATHS = "$(SRCROOT)/Config"; GCC_PREPROCESSOR_DEFINITIONS = ("$(inherited)", "OWN=2");};};
};}
"""  # noqa: E501
XCODE = {
    "Lib.xcodeproj/project.pbxproj": PBXPROJ,
    "Config/Debug.xcconfig": """\
        #include "Base.xcconfig"
        GCC_PREPROCESSOR_DEFINITIONS = $(inherited) LEVEL=$(LEVEL_$(CONFIGURATION)) // why
        GCC_PREPROCESSOR_DEFINITIONS[sdk=iphoneos*] = PHONE
    """,
    "Config/Base.xcconfig": "CLANG_ENABLE_OBJC_ARC = YES;\nLEVEL_Debug = 3\n",
    **dict.fromkeys(["Source/A.m", "Source/Café.m", "Source/Phone.m", "Source/Lib.h"], ""),
    **dict.fromkeys(["Source/Prefix.pch", "Tests/ATests.m", "Tests/data.json"], ""),
    **dict.fromkeys(["Tool/main.m", "Tool/Old.m", "Example/Stray.m"], ""),
}
PODSPEC = """\
    # s.source_files = 'Commented'
    Pod::Spec.new do |s|
      s.name = 'My-Lib'
      s.description = <<-DESC
        It's here: s.source_files = 'Heredoc'
      DESC
      s.source = { :git => 'https://example.invalid/a.git', tag: s.version.to_s }
      s.module_name = "Lib"
      s.prepare_command = 'touch ran'
      s.public_header_files = Dir.glob("*.h").map { |name| name }
      s.default_subspecs = %w[Core]
      s.osx.libraries = 'sqlite3', 'c++'
      s.ios.source_files = 'Phone/*.m'
      s.subspec 'Core' do |part|
        part.source_files = ["#{s.module_name}/**/*.{h,m}",
                             'Loose']
        part.exclude_files = "Lib/" \\
                             "Skip.m"
        part.requires_arc = 'Lib/Deep/*'
        part.dependency 'My-Lib/Needed'
        part.pod_target_xcconfig = { 'GCC_PREPROCESSOR_DEFINITIONS' => '$(inherited) POD=1' }
      end
      s.subspec('Needed') { |part| part.source_files = 'Needed/*.m' }
      s.subspec 'Extra' do |part|
        part.source_files = 'Extra/*.m'
      end
      s.test_spec do |tests|
        tests.source_files = 'Checks/*.m'
      end
    end
"""
POD = {"Lib.podspec": PODSPEC} | dict.fromkeys(
    [
        *("Lib/A.m", "Lib/Deep/B.m", "Lib/Skip.m", "Loose/C.m", "Loose/Deep/No.m", "Needed/D.m"),
        *("Extra/No.m", "Phone/No.m", "Checks/T.m"),
    ],
    "",
)
PACKAGE = """\
    // .target(name: "Commented")
    import PackageDescription
    let name = "Lib"
    let common: [CSetting] = [.define("LEVEL", to: "3"), .define("PHONE", .when(platforms: [.iOS]))]
    let package = Package(
        name: name,
        dependencies: [.package(url: "https://example.invalid/a", from: "1.0.0")],
        targets: [
            .testTarget(name: "\\(name)Tests", dependencies: [.target(name: "Lib")],
                        resources: [.process("Files")]),
            .target(name: name, path: "Code", exclude: ["Old"], publicHeadersPath: "Public",
                    cSettings: common + [.headerSearchPath("Private")],
                    linkerSettings: [.linkedLibrary("z"), .linkedFramework("Foundation")]),
        ]
    )
"""
SWIFT = {"Package.swift": PACKAGE} | dict.fromkeys(
    [
        *("Code/A.m", "Code/Old/B.m", "Code/Public/Lib.h", "Code/Private/P.h"),
        *("Tests/LibTests/T.m", "Tests/LibTests/Files/Deep/data.json"),
    ],
    "",
)


def names(paths):
    return [path.name for path in paths]


def with_crlf_and_bom(files):
    return {
        name: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode() for name, text in files.items()
    }


as_saved = pytest.mark.parametrize("saved", [dict, with_crlf_and_bom])


@as_saved
def test_xcode_project(make, saved):
    folder = make(saved(XCODE))
    project = read_project(folder)
    [library], [tests], [tool] = project.libraries, project.tests, project.programs
    assert (library.name, library.arc, library.modules) == ("Desktop", True, ["Lib"])
    assert library.sources == [folder / "Source/A.m", folder / "Source/Café.m"]
    assert library.file_flags[library.sources[1]] == ["-fno-objc-arc", "-I", str(folder / "Tool")]
    assert library.flags == ["-DLEVEL=3", "-DOWN=2", "-I", str(folder / "Config")]
    assert library.prefix_header == folder / "Source/Prefix.pch"
    assert (library.libraries, names(library.module_headers)) == (["z"], ["Lib.h"])
    assert (tests.needs, list(tests.resources)) == ([library], ["data.json"])
    assert names(tool.sources) == ["main.m"]


def test_arc_is_unknown_when_an_xcconfig_is_missing(make):
    folder = make(XCODE)
    (folder / "Config/Base.xcconfig").unlink()
    assert read_project(folder).libraries[0].arc is None


def test_xcode_project_saved_as_xml(make):
    from pyobjrt.projects.xcode import parse

    folder = make(XCODE)
    path = folder / "Lib.xcodeproj/project.pbxproj"
    path.write_bytes(plistlib.dumps(parse(path)))
    assert names(read_project(folder).libraries[0].sources) == ["A.m", "Café.m"]


def test_settings_that_refer_to_each_other_end():
    assert Settings({"A": "$(B)x", "B": "$(A)y"})["A"] == "yx"
    doubling = {f"V{n}": f"$(V{n + 1})$(V{n + 1})" for n in range(60)}
    assert "V" not in Settings(doubling | {"A": "a"})["A"] + Settings(doubling)["V58"]
    assert len(Settings(doubling)["V0"]) < 100_000


@as_saved
def test_podspec(make, saved):
    project = read_project(make(saved(POD)))
    [library], [tests] = project.libraries, project.tests
    assert names(library.sources) == ["A.m", "B.m", "C.m", "D.m"]
    with_arc = [path.name for path in library.sources if not library.file_flags[path]]
    assert with_arc == ["B.m", "D.m"]
    assert (library.modules[0], library.libraries) == ("Lib", ["sqlite3"])
    assert "-DPOD=1" in library.flags
    assert (names(tests.sources), tests.needs) == (["T.m"], [library])


def test_podspec_in_json(make):
    spec = {"name": "Lib", "source_files": "Lib", "osx": {"source_files": ["Needed/*.m"]}}
    files = {"Lib.podspec.json": json.dumps(spec)} | {k: "" for k in POD if k.endswith(".m")}
    assert names(read_project(make(files)).libraries[0].sources) == ["A.m", "Skip.m", "D.m"]


@as_saved
def test_swift_package(make, saved):
    folder = make(saved(SWIFT))
    project = read_project(folder)
    [library], [tests] = project.libraries, project.tests
    assert names(library.sources) == ["A.m"]
    assert library.flags[-3:] == ["-DLEVEL=3", "-I", str(folder / "Code/Private")]
    assert (library.libraries, library.public_folders) == (["z"], [folder / "Code/Public"])
    assert (tests.needs, list(tests.resources)) == ([library], ["data.json"])


def test_usual_folder_names(make):
    files = {
        "Classes/Thing.m": "#import <Real/Thing.h>",
        "Classes/Latest.m": "",
        "Classes/Thing.h": "",
        "Classes/ThingTests.m": "#import <XCTest/XCTest.h>",
        "Unit Tests/Helper.m": "",
        "Unit Tests/Fixtures/a.json": "",
        "Demo App/main.m": "int main() {}",
        "cli/main.m": "int main(void) {}",
    }
    project = read_project(make(files, "checkout-2"))
    assert names(project.libraries[0].sources) == ["Latest.m", "Thing.m"]
    assert "Real" in project.libraries[0].modules
    assert names(project.tests[0].sources) == ["ThingTests.m", "Helper.m"]
    assert list(project.tests[0].resources) == ["a.json"]
    assert [each.sources[0].parent.name for each in project.programs] == ["cli"]


def test_tests_may_be_in_an_examples_project(make):
    files = {f"Example/{name}": text for name, text in XCODE.items()} | SWIFT
    files["Package.swift"] = '.target(name: "Lib", path: "Code")'
    files |= {"Example/Pods/Matchers/A.m": "", "Example/Pods/Quick/A.m": "", "Pod.podspec": ""}
    project = read_project(make(files))
    assert [each.modules for each in project.dependencies] == [["Lib", "Pod"], ["Matchers"]]
    assert (project.libraries[0].name, project.tests[0].name) == ("Lib", "LibTests")
    assert project.tests[0].origin.suffix == ".xcodeproj"


def test_toml_overrides(make):
    toml = 'targets = "Mobile"\nexclude = ["Source/Caf*"]\nno_arc = "Source"\ndefines = ["X=1"]'
    [library] = read_project(make(XCODE | {"pyobjrt.toml": toml})).libraries
    assert (library.name, names(library.sources), library.flags[-1]) == ("Mobile", ["A.m"], "-DX=1")
    assert library.file_flags[library.sources[0]] == ["-fno-objc-arc"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"README": ""}, "has no Objective-C library, tests or program"),
        ({"pyobjrt.toml": "exclued = []"}, "no key `exclued`; did you mean `exclude`"),
        ({"pyobjrt.toml": "defines = [1]"}, "`defines` must be a string or a list of strings"),
        ({"pyobjrt.toml": "defines = ["}, "pyobjrt.toml: Invalid"),
        ({"pyobjrt.toml": 'dependencies = ["../Gone"]'}, "names ../Gone, which matches nothing"),
        (XCODE | {"pyobjrt.toml": 'targets = "Nope"'}, "no target Nope; there are Mobile"),
        ({"A.xcodeproj/project.pbxproj": PBXPROJ[:900]}, "A.xcodeproj is not a whole Xcode"),
        ({"A.podspec.json": "[1"}, "A.podspec.json is not a podspec"),
        ({"Package.swift": "Package(targets: ["}, "Package.swift is not a package"),
    ],
)
def test_bad_descriptions_are_named(make, files, message):
    with pytest.raises(ProjectError, match=message):
        read_project(make(files))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_damaged_descriptions_give_only_project_errors(tmp_path_factory, data):
    name, text = data.draw(
        st.sampled_from(
            [
                ("A.podspec", PODSPEC),
                ("Package.swift", PACKAGE),
                ("A.xcodeproj/project.pbxproj", PBXPROJ),
            ]
        )
    )
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 40))
    text = text[:start] + data.draw(st.text("[](){}\"',=+|:#\\\n a", max_size=3)) + text[end:]
    path = tmp_path_factory.mktemp("damaged") / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    folder = path.parent.parent if "/" in name else path.parent
    try:
        assert read_project(folder).folder == folder
    except ProjectError as error:
        assert str(folder) in str(error)


def test_computed_fields_are_passed_over():
    spec = ruby.read_podspec(PODSPEC)
    assert "public_header_files" not in spec
    assert "source" not in spec


def test_bodies_are_found_past_comments_strings_and_initializers():
    text = """int table[] = {1, 2};
        @implementation A { int x; }
        // - (void)testCommented {
        - (void)testOne { puts("}"); if (x) { y('{'); } }
        + (void)testOfTheClass {}
        - (void)test:(int)x
        {}
        @end
        static int *f(void) { return 0; }"""
    assert [body.lines[0] for body in code.bodies(text)] == [4, 5, 7, 9]
    assert [(body.owner, body.name) for body in code.written_tests(text)] == [("A", "testOne")]
