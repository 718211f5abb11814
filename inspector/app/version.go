package app

import "runtime/debug"

const modulePath = "github.com/hitstop-go/hitstop"

// stampedVersion is set by the linker in release archives.
var stampedVersion string

// version is Hitstop's, also when it is a dependency of a game's own inspector.
func version() string {
	if stampedVersion != "" {
		return stampedVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
