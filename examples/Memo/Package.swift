// swift-tools-version:5.5
// Run its tests with: pyobjrt test examples/Memo
import PackageDescription

let package = Package(
    name: "Memo",
    products: [.library(name: "Memo", targets: ["Memo"])],
    targets: [
        .target(name: "Memo"),
        .testTarget(name: "MemoTests", dependencies: ["Memo"], resources: [.copy("squares.json")]),
    ]
)
