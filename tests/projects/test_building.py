import os

import pytest

import pyobjrt as rt

FOUNDATION = "#import <Foundation/Foundation.h>\n"


def class_files(name, methods="", imports=FOUNDATION, superclass="NSObject", folder="Sources"):
    return {
        f"{folder}/{name}.h": f"{imports}@interface {name} : {superclass}\n@end\n",
        f"{folder}/{name}.m": f'#import "{name}.h"\n@implementation {name}\n{methods}\n@end\n',
    }


def case_file(name, imports, *methods):
    lines = ["#import <XCTest/XCTest.h>", imports, f"@interface {name} : XCTestCase", "@end"]
    return "\n".join([*lines, f"@implementation {name}", *methods, "@end\n"])


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}


def test_load_takes_a_folder_and_finds_out_which_files_use_arc(make):
    counts = "- (BOOL)usesARC { return __has_feature(objc_arc); }"
    files = class_files("PJNew", counts, "@import Foundation;\n#import <lib/pjold.h>\n")
    files |= class_files("PJOld", counts + "- (void)dealloc { [super dealloc]; }")
    files["Sources/probes.d"] = "provider Lib { probe did__start(int); };"
    files["Sources/sum.c"] = (
        '#include "probes.h"\nint sum(void) { return 7 + LIB_DID_START_ENABLED(); }'
    )
    image = rt.load(make(files))
    assert (image.PJNew().usesARC(), image.PJOld().usesARC()) == (True, False)
    assert image.library.sum() == 7


def test_builds_are_incremental_and_write_nothing_into_the_sources(make, cli, tmp_path):
    log, compiler = tmp_path / "log", tmp_path / "cc"
    compiler.write_text(f'#!/bin/sh\necho "$@" >>{log}\nexec clang "$@"\n')
    compiler.chmod(0o755)
    files = {
        "value.h": "#define VALUE 3",
        "value.m": '#import "value.h"\nint value(void) { return VALUE; }',
        "view.m": "#import <UIKit/UIKit.h>\nid color(void) { return [UIColor redColor]; }",
        "main.m": "int value(void);\nint main(int count, char **words) { return value() + count; }",
        "conftest.py": "raise SystemExit",
    }
    folder = make(files)

    def run():
        log.write_text("")
        status = cli("run", folder, "--", "a", PYOBJRT_CC=str(compiler)).returncode
        lines = log.read_text().splitlines()
        return status, {os.path.basename(line.split()[-3]) for line in lines if " -c " in line}

    before = snapshot(folder)
    assert run() == (5, {"main.m", "value.m", "view.m"})
    assert run() == (5, set())
    assert snapshot(folder) == before
    (folder / "value.h").write_text("#define VALUE 4")
    status, compiled = run()
    assert (status, compiled - {"view.m"}) == (6, {"value.m"})


def test_dependencies_are_built_when_imported(make, run_tests):
    make(
        class_files("Far") | {"Far.podspec": "Pod::Spec.new { |s| s.source_files = 'Sources' }"},
        "Far",
    )
    files = class_files("Near", folder="Pods/Near") | {"Pods/Unused/Bad.m": "not code"}
    files |= class_files("Own", imports="#import <Far/Far.h>\n", superclass="Far")
    check = (
        "- (void)testAll { XCTAssertEqual([Own superclass], Far.class); XCTAssert([Near new]); }"
    )
    files["Tests/T.m"] = case_file("T", '@import Lib;\n#import "Near.h"', check)
    files["conftest.py"] = "raise SystemExit"
    folder = make(files)
    run = run_tests(folder)
    assert run.status == 2
    assert "'Far/Far.h' file not found" in run.output
    assert "pyobjrt.toml: dependencies" in run.output
    (folder / "pyobjrt.toml").write_text('dependencies = ["../Far"]')
    before = snapshot(folder)
    run = run_tests(folder)
    assert (run.status, run.outcomes) == (0, {"T.testAll": "passed"}), run.output
    assert snapshot(folder) == before


def test_what_needs_an_absent_framework_is_left_out_and_named(make, run_tests):
    uikit = "#import <UIKit/UIKit.h>\n"
    files = class_files("Badge", imports=uikit, superclass="UIView")
    files |= class_files("Client", "- (id)go { return [NSURLSession sharedSession]; }")
    files |= class_files("Api", "- (id)go { return [Client new]; }", '#import "Client.h"\n')
    mention = """- (BOOL)isManaged {
        Class managed = [NSManagedObject class];
        return [self isKindOfClass:managed] || !managed || NSClassFromString(@"NSManagedObject");
    }"""
    files |= class_files("Model", mention, "#import <CoreData/CoreData.h>\n")
    files["Sources/Buttons.h"] = f"{uikit}@interface UIButton (Lib)\n@end\n"
    files["Sources/Lib.h"] = (
        '#import "Badge.h"\n#import "Buttons.h"\n#import "Model.h"\n#import "Api.h"\n'
    )
    files["Sources/Extra.swift"] = "class Extra: NSObject {}"
    files["Tests/Mixed.m"] = case_file(
        "Mixed",
        '#import <Lib/Lib.h>\n#import "Lib-Swift.h"\n@interface Model ()\n- (BOOL)isManaged;\n@end',
        "- (void)testPlain { XCTAssertFalse([[Model new] isManaged]); }",
        "- (void)testView { XCTAssert([Badge new]); }",
        "- (void)testClass { XCTAssertNil([UIColor class]); }",
        "- (void)testApi { XCTAssert([Api new]); }",
        "- (void)testSwift { XCTAssert([Extra new]); }",
    )
    files["Tests/Spec.m"] = case_file("Spec", "@import Quick;", "- (void)testOne {}")
    run = run_tests(make(files))
    assert run.status == 0, run.output
    assert run.outcomes.pop("Mixed.testPlain") == "passed"
    assert {name: run.messages[name].partition("\n")[0] for name in run.outcomes} == {
        "Mixed.testView": "needs UIKit",
        "Mixed.testClass": "needs UIKit",
        "Mixed.testApi": "needs networking",
        "Mixed.testSwift": "needs Swift",
    }
    assert "left out, needs UIKit: Sources/Badge.m\n" in run.output
    assert "left out, needs networking: Sources/Api.m, Sources/Client.m\n" in run.output
    assert "left out, needs Swift: Tests/Spec.m (1 test), Sources/Extra.swift\n" in run.output
    assert "built without Core Data, which it only mentions: Sources/Model.m\n" in run.output


@pytest.mark.parametrize("toml", ["", 'no_arc = "Sources"'])
def test_what_pyobjrt_lacks_is_reported_once(make, cli, toml):
    files = class_files("A", '- (void)a { [@"" linguisticFlair:1]; [NSArray arrayOfWonders]; }')
    files |= class_files("B", '- (void)b { [@"" linguisticFlair:2]; NSSpellServer *server; }')
    files |= class_files("C", "- (void)c { [[NSSpellServer new] run]; NSDoWonders(); }")
    done = cli("build", make(files | {"pyobjrt.toml": toml}))
    assert done.returncode == 1
    assert [line for line in done.stderr.splitlines() if "compiling" not in line] == [
        "missing from pyobjrt: +[NSArray arrayOfWonders] (Sources/A.m:3)",
        "missing from pyobjrt: -[NSString linguisticFlair:] (Sources/A.m:3)",
        "missing from pyobjrt: NSDoWonders (Sources/C.m:3)",
        "missing from pyobjrt: NSSpellServer (Sources/B.m:3)",
    ]


def test_tests_that_do_not_compile_fail_and_the_rest_run(make, run_tests):
    files = {
        "Tests/Partly.m": case_file(
            "Partly",
            "void NSDeclaredOnly(void);",
            "- (void)testMissing { XCTAssert([NSSpellServer new]); }",
            "- (void)testTypo {\n#define KEPT 1\n int x = ; }",
            "- (void)testUnlinked { NSDeclaredOnly(); }",
            "- (void)testFine { XCTAssertEqual(__LINE__ + KEPT, 12); }",
        ),
        "Tests/Wholly.m": case_file("Wholly", "nonsense;;(", "- (void)testLost {}"),
    }
    run = run_tests(make(files))
    assert run.status == 2
    assert run.outcomes.pop("Partly.testFine") == "passed", run.output
    assert list(run.outcomes.values()) == ["failure"] * 4
    assert "Partly.m:6: missing from pyobjrt: NSSpellServer" in run.messages["Partly.testMissing"]
    assert "expected expression" in run.messages["Partly.testTypo"]
    assert "missing from pyobjrt: NSDeclaredOnly" in run.messages["Partly.testUnlinked"]
    assert "its file does not compile" in run.messages["Wholly.testLost"]


FRAMEWORK_AND_TESTS = """{ rootObject = P; objects = {
  P = {mainGroup = G; targets = (K, T);}; G = {children = (k, t, r);};
  k = {path = Sources/Kit.m;}; t = {path = Tests/T.m;}; r = {path = Sources/own.txt;};
  fk = {fileRef = k;}; ft = {fileRef = t;}; fr = {fileRef = r;};
  KS = {isa = PBXSourcesBuildPhase; files = (fk);}; KR = {isa = PBXResourcesBuildPhase; files = (fr);};
  TS = {isa = PBXSourcesBuildPhase; files = (ft);}; D = {target = K;};
  K = {name = Kit; productType = com.apple.product-type.framework; buildPhases = (KS, KR);};
  T = {name = T; productType = com.apple.product-type.bundle.unit-test; buildPhases = (TS);
    dependencies = (D);};
};}"""  # noqa: E501


@pytest.mark.parametrize("compiler", ["clang", "ziglang"])
def test_a_framework_has_its_own_bundle_and_its_own_names(make, run_tests, compiler):
    methods = "int level = 1;\n+ (int)level { return level; }\n+ (void)crash { abort(); }"
    files = class_files("Kit", methods) | {"Sources/own.txt": ""}
    files["Kit.xcodeproj/project.pbxproj"] = FRAMEWORK_AND_TESTS
    files["Tests/T.m"] = case_file(
        "T",
        "#import <Kit/Kit.h>\nint level = 2;\n"
        "@interface Kit ()\n+ (int)level;\n+ (void)crash;\n@end",
        "- (void)testNames { XCTAssertEqual(10 * level + [Kit level], 21); }",
        "- (void)testBundle { NSBundle *own = [NSBundle bundleForClass:Kit.class];",
        '  XCTAssert([own.bundlePath hasSuffix:@"T.xctest/Frameworks/Kit.framework"]);',
        '  XCTAssertNotNil([own pathForResource:@"own" ofType:@"txt"]); }',
        "- (void)testCrash { [Kit crash]; }",
    )
    run = run_tests(make(files), PYOBJRT_CC=compiler)
    assert run.outcomes.pop("T.testCrash") == "failure", run.output
    assert "Sources/Kit.m:5: crashed" in run.messages["T.testCrash"]
    assert run.outcomes == {"T.testNames": "passed", "T.testBundle": "passed"}, run.output


def test_commands_say_what_a_folder_lacks(make, cli, tmp_path):
    folder = make(class_files("PJOnly"))
    assert "has no program" in cli("run", folder).stderr
    done = cli("test", cwd=folder)
    assert (done.returncode, "has no tests" in done.stderr) == (2, True)
    assert "is not a project's folder" in cli("test", tmp_path / "gone").stderr
    assert cli("build", folder, "-o", tmp_path / "lib.so").returncode == 0
    assert list(rt.load(tmp_path / "lib.so").classes) == ["PJOnly"]


def test_own_classes_may_be_named_like_those_of_an_absent_framework(make, run_tests):
    files = class_files("CAAccount", imports=FOUNDATION + "#import <UIKit/UIKit.h>\n")
    files |= class_files("CASavings", imports='#import "CAAccount.h"\n', superclass="CAAccount")
    files["Tests/T.m"] = case_file(
        "T",
        '#import "CASavings.h"',
        "- (void)testPass { XCTAssertNotNil([CASavings new]); }",
        "- (void)testFail { XCTAssertNil([CAAccount new]); }",
        "- (void)testTypo { CAAccount *account = nil; [account ballance]; }",
        "- (void)testColor { [UIColor redColor]; }",
    )
    run = run_tests(make(files))
    assert run.outcomes == {
        "T.testPass": "passed",
        "T.testFail": "failure",
        "T.testTypo": "failure",
        "T.testColor": "skipped",
    }, run.output


def test_a_missing_semicolon_is_not_blamed_on_an_absent_framework(make, run_tests):
    slip = case_file("T", "#import <UIKit/UIKit.h>\nstatic int count = 1", "- (void)testA {}")
    run = run_tests(make(class_files("Own") | {"Tests/T.m": slip}))
    assert (run.status, run.outcomes) == (2, {"T.testA": "failure"}), run.output
    assert "expected ';'" in run.output
