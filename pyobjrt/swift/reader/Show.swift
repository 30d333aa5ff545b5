// `show`, and what it reads of a value.

/// Draws a value as it lies in memory now, or a type's metadata.
public func show<Value>(_ value: consuming Value) {
    // The value is moved here, so `show` holds exactly one reference to what it points to.
    let place = UnsafeMutablePointer<Value>.allocate(capacity: 1)
    place.initialize(to: value)
    report(facts(of: Address(place), Metadata(Value.self)))
    place.deinitialize(count: 1).deallocate()
}

private func facts(of value: Address, _ type: Metadata) -> Facts {
    switch type.kind {
    case .class:
        return ["object": objectFacts(value.pointer(0)!)]
    case .metatype, .existentialMetatype:
        let shown = Metadata(at: value.pointer(0)!)
        return ["type": shown.facts, "fields": shown.fields(of: nil)]
    case .existential:
        return ["existential": existentialFacts(value, type)]
    case .optional where Metadata(at: type.address.pointer(2)!).kind == .class && value.word(0) != 0:
        return ["object": objectFacts(value.pointer(0)!)]
    default:
        var facts: Facts = [
            "type": type.facts, "fields": type.fields(of: value), "bytes": value.bytes(type.size),
            "description": type.describe(value),
        ]
        if type.kind == .enum || type.kind == .optional { facts["tag"] = type.tag(of: value) }
        return facts
    }
}

/// The counts are read without `show`'s own reference, unless that is the only one.
private func objectFacts(_ object: Address) -> Facts {
    let table = object.word(1) >> 62 == 3 ? Address(bitPattern: object.word(1) << 3) : nil
    let isShared = (table?.word(2) ?? object.word(1)) >> 33 != 0
    let reference = Unmanaged<AnyObject>.fromOpaque(object)
    if isShared { reference.release() }
    var facts: Facts = ["word": object.word(1)]
    if let table {
        facts["side_table"] = [
            "address": table.number, "object": table.word(0), "word": table.word(2),
            "weak": table.u32(at: 24),
        ] as Facts
    }
    if isShared { _ = reference.retain() }

    let type = Metadata(at: object.pointer(0)!)
    facts["address"] = object.number
    facts["type"] = type.facts
    facts["fields"] = type.fields(of: object)
    return facts
}

private func existentialFacts(_ container: Address, _ type: Metadata) -> Facts {
    let flags = type.address.u32(at: 8)
    let isError = (flags >> 24) & 0x3f == 1, isClassBound = flags >> 31 == 0
    let firstTable = isClassBound ? 1 : 4, tableCount = isError ? 0 : flags & 0xff_ffff
    var facts: Facts = [
        "name": type.name, "description": type.describe(container),
        "words": (0..<type.size / 8).map(container.word),
        "form": isError ? "error" : isClassBound ? "class" : "opaque",
        "tables": (0..<tableCount).map { witnessTableFacts(container.pointer(firstTable + $0)!) },
    ]
    if !isError {
        let held = isClassBound ? container.pointer(0)!.pointer(0)! : container.pointer(3)!
        facts["type"] = Metadata(at: held).facts
    }
    return facts
}

private func witnessTableFacts(_ table: Address) -> Facts {
    // The conformance's first field leads to the protocol, through a pointer if its low bit is set.
    let near = table.pointer(0)!.relative(at: 0)!
    let descriptor = near.number & 1 == 0 ? near : (near - 1).pointer(0)!
    return [
        "protocol": descriptor.relative(at: 8)!.text, "table": target(table.number),
        "entries": (0...descriptor.u32(at: 16)).map { target(table.word($0)) },
    ]
}
