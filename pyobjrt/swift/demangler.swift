// Demangles each line of its input with the Swift runtime's own demangler.

@_silgen_name("swift_demangle")
func demangle(
    _ name: UnsafePointer<CChar>, _ length: Int, _ buffer: UnsafeMutablePointer<CChar>?,
    _ bufferSize: UnsafeMutablePointer<Int>?, _ flags: UInt32
) -> UnsafeMutablePointer<CChar>?

while let name = readLine() {
    print(demangle(name, name.utf8.count, nil, nil, 0).map { String(cString: $0) } ?? name)
}
