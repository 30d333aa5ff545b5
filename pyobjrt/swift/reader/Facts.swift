// What is read from memory, and how it is passed to Python: one line of JSON.

protocol Fact { var json: String { get } }
typealias Facts = [String: any Fact]

extension Int: Fact { var json: String { description } }
extension UInt: Fact { var json: String { description } }
extension Bool: Fact { var json: String { description } }

extension String: Fact {
    var json: String {
        let units = utf16.map { "\\u" + String(0x10000 + Int($0), radix: 16).dropFirst() }
        return "\"" + units.joined() + "\""
    }
}

extension Array: Fact where Element: Fact {
    var json: String { "[" + map(\.json).joined(separator: ",") + "]" }
}

extension Dictionary: Fact where Key == String, Value == any Fact {
    var json: String { "{" + map { $0.json + ":" + $1.json }.joined(separator: ",") + "}" }
}

func report(_ facts: Facts) {
    print("\u{1e}pyobjrt picture " + facts.json)
}

typealias Address = UnsafeRawPointer

extension Address {
    var number: UInt { UInt(bitPattern: self) }
    func word(_ index: Int) -> UInt { load(fromByteOffset: 8 * index, as: UInt.self) }
    func pointer(_ index: Int) -> Address? { Address(bitPattern: word(index)) }
    func u32(at offset: Int) -> Int { Int(load(fromByteOffset: offset, as: UInt32.self)) }

    /// Descriptors point to each other by signed 32-bit distances.
    func relative(at offset: Int) -> Address? {
        let distance = Int(load(fromByteOffset: offset, as: Int32.self))
        return distance == 0 ? nil : self + offset + distance
    }

    var text: String { String(cString: assumingMemoryBound(to: CChar.self)) }

    /// The first 64 of `count` bytes.
    func bytes(_ count: Int) -> [Int] {
        UnsafeRawBufferPointer(start: self, count: Swift.min(count, 64)).map(Int.init)
    }
}

private struct SymbolInfo {
    var file: Address?, base: Address?, name: Address?, address: Address?
}

@_silgen_name("dladdr")
private func dladdr(_ address: UInt, _ info: UnsafeMutablePointer<SymbolInfo>) -> Int32

/// Where a pointer leads. The program's own symbols are hidden from dladdr, so Python finds them.
func target(_ address: UInt) -> Facts {
    var info = SymbolInfo()
    guard dladdr(address, &info) != 0 else { return ["address": address] }
    var facts: Facts = [
        "address": address, "file": info.file!.text, "offset": address - info.base!.number,
    ]
    if info.address?.number == address { facts["symbol"] = info.name?.text }
    return facts
}
