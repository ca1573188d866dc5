package project

// version is replaced by the linker in a release build.
var version = "0.1.0"

// Version is the program's version.
func Version() string { return version }
