// Reads type metadata, as the Swift 5 ABI lays it out on a 64-bit platform without Objective-C.

struct Metadata {
    let address: Address
    var type: Any.Type { unsafeBitCast(address, to: Any.Type.self) }
    var name: String { _typeName(type) }

    init(_ type: Any.Type) { address = unsafeBitCast(type, to: Address.self) }
    init(at address: Address) { self.address = address }

    enum Kind: UInt {
        case `class` = 0
        case `struct` = 0x200, `enum`, optional
        case tuple = 0x301, function, existential, metatype
        case existentialMetatype = 0x306
    }
    var kind: Kind? { Kind(rawValue: address.word(0)) }

    var witnesses: Address { address.pointer(-1)! }
    var size: Int { Int(witnesses.word(8)) }
    var witnessFlags: Int { witnesses.u32(at: 80) }
    var alignment: Int { (witnessFlags & 0xff) + 1 }
    var fitsInline: Bool { witnessFlags & 0x20000 == 0 }

    var facts: Facts {
        var facts: Facts = [
            "name": name, "address": address.number, "kind_word": address.word(0),
            "kind": kind.map { "\($0)" } ?? "other", "witnesses": witnessFacts,
        ]
        if kind == .class { facts["class"] = classFacts }
        if kind == .enum || kind == .optional { facts["cases"] = cases }
        return facts
    }

    private var witnessFacts: Facts {
        let hasEnumWitnesses = witnessFlags & 0x200000 != 0
        let functions = Array(0..<8) + (hasEnumWitnesses ? [11, 12, 13] : [])
        return [
            "table": target(witnesses.number),
            "functions": functions.map { target(witnesses.word($0)) },
            "size": size, "stride": witnesses.word(9), "alignment": alignment,
            "is_trivial": witnessFlags & 0x10000 == 0, "fits_inline": fitsInline,
            "is_bitwise_takable": witnessFlags & 0x100000 == 0,
            "extra_inhabitants": witnesses.u32(at: 84),
        ]
    }
}

// MARK: Classes

extension Metadata {
    private static let headerWords = 7
    var superclass: Metadata? { address.pointer(1).map(Metadata.init(at:)) }
    private var endOfMembers: Int { (address.u32(at: 32) - address.u32(at: 36)) / 8 }

    private var classFacts: Facts {
        [
            "superclass": superclass?.name ?? "", "instance_size": address.u32(at: 24),
            "destroyer": target(address.word(-2)), "descriptor": target(address.word(5)),
            "members": members(of: self),
        ]
    }

    /// Each class in the chain adds its generic arguments, its field offsets, then its vtable.
    private func members(of owner: Metadata) -> [Facts] {
        let start = owner.superclass?.endOfMembers ?? Self.headerWords
        let descriptor = owner.address.pointer(5)!
        let hasResilientSuperclass = descriptor.u32(at: 0) & (1 << 29) != 0
        let firstField = descriptor.u32(at: 40) + (hasResilientSuperclass ? start : 0)
        let fieldNames = Self.recordNames(descriptor)
        let own = (start..<owner.endOfMembers).map { index -> Facts in
            var facts: Facts = ["offset": 8 * index, "owner": owner.name]
            if index < firstField {
                facts["generic_argument"] = target(address.word(index))
            } else if index < firstField + fieldNames.count {
                facts["field"] = fieldNames[index - firstField]
                facts["field_offset"] = address.word(index)
            } else {
                facts["method"] = target(address.word(index))
                facts["is_override"] = address.word(index) != owner.address.word(index)
            }
            return facts
        }
        return (owner.superclass.map(members(of:)) ?? []) + own
    }

    /// The names of a type's stored properties, or of its cases.
    private static func recordNames(_ descriptor: Address) -> [String] {
        guard let records = descriptor.relative(at: 16) else { return [] }
        return (0..<records.u32(at: 12)).map { records.relative(at: 24 + 12 * $0)?.text ?? "?" }
    }
}

// MARK: Enums

extension Metadata {
    func tag(of value: Address) -> Int {
        typealias GetTag = @convention(c) (Address, Address) -> UInt32
        return Int(unsafeBitCast(witnesses.word(11), to: GetTag.self)(value, address))
    }

    /// Each case's bytes are those that the enum's own witness writes over a payload of zeros.
    /// A case has none if zeros are no payload of its, as a null reference is not.
    private var cases: [Facts] {
        typealias InjectTag = @convention(c) (UnsafeMutableRawPointer, UInt32, Address) -> Void
        let inject = unsafeBitCast(witnesses.word(13), to: InjectTag.self)
        let descriptor = address.pointer(1)!
        let payloadCases = descriptor.u32(at: 20) & 0xff_ffff
        return Self.recordNames(descriptor).enumerated().map { tag, name in
            withUnsafeTemporaryAllocation(byteCount: max(size, 1), alignment: alignment) {
                $0.initializeMemory(as: UInt8.self, repeating: 0)
                inject($0.baseAddress!, UInt32(tag), address)
                let value = Address($0.baseAddress!)
                var facts: Facts = ["name": name, "has_payload": tag < payloadCases]
                if self.tag(of: value) == tag { facts["bytes"] = value.bytes(size) }
                return facts
            }
        }
    }
}

// MARK: Stored properties

private struct FieldInfo {
    var name: Address?
    var freeName: (@convention(c) (Address?) -> Void)?
    var isStrong = false, isVariable = false
}

@_silgen_name("swift_reflectionMirror_recursiveCount")
private func fieldCount(_: Any.Type) -> Int

@_silgen_name("swift_reflectionMirror_recursiveChildMetadata")
private func fieldType(_: Any.Type, _: Int, _: UnsafeMutablePointer<FieldInfo>) -> Any.Type

@_silgen_name("swift_reflectionMirror_recursiveChildOffset")
private func fieldOffset(_: Any.Type, _: Int) -> Int

extension Metadata {
    func describe(_ value: Address) -> String {
        func load<Value>(_: Value.Type) -> String { String(reflecting: value.load(as: Value.self)) }
        return _openExistential(type, do: load)
    }

    /// The fields of a class, struct or tuple, with their values in `instance` if there is one.
    func fields(of instance: Address?) -> [Facts] {
        guard kind == .class || kind == .struct || kind == .tuple else { return [] }
        return (0..<fieldCount(type)).map { index in
            var info = FieldInfo()
            let field = Metadata(fieldType(type, index, &info)), offset = fieldOffset(type, index)
            defer { info.freeName?(info.name) }
            var facts: Facts = [
                "name": info.name?.text ?? "\(index)", "type": field.name, "offset": offset,
                "size": field.size, "is_strong": info.isStrong,
            ]
            if let place = instance?.advanced(by: offset) {
                // A weak or unowned field does not hold a value of its declared type.
                facts["value"] = info.isStrong ? field.describe(place) : nil
                facts["bytes"] = place.bytes(field.size)
            }
            return facts
        }
    }
}
