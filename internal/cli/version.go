package cli

import "runtime/debug"

// version is what the Go toolchain recorded: the module's version, which for a checkout names the commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
