package saves

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// The roots, which begin the names of Files.
const (
	homeRoot   = "home"
	configRoot = "config"
	dataRoot   = "data"
	stateRoot  = "state"
	loveRoot   = "love"
	godotRoot  = "godot"
)

// A root is a folder in which games keep saves, in folders of their own.
type root struct {
	name string
	real string
	// inside is where its stand-in lies within the throwaway home folder.
	inside string
	// variable, if there is one, tells a game where the folder is.
	variable string
}

// A system is where one operating system keeps things.
type system struct {
	home  string
	roots []root
	// linksHome is set where a throwaway home folder can link to what the real one holds. Windows asks for a privilege to make links.
	linksHome bool
	// pinned are variables that keep the toolchain where it is, given as NAME=VALUE. Build caches depend on these paths.
	pinned []string
}

// toolFolders are in the config and data folders, and belong to programs that start a game or that it calls on.
// They are linked, and never taken for saves. Whatever else those folders hold is hidden from the game.
var toolFolders = strings.Fields(`
	go git pip pipx uv pypoetry hatch pdm virtualenv virtualenvs conda mamba mise asdf fnm nvm pnpm yarn npm configstore
	luarocks NuGet dotnet ccache direnv nix containers flatpak applications mime mimeapps.list icons fonts fontconfig
	pulse pipewire alsa alsoft.conf vulkan drirc gtk-3.0 gtk-4.0 dconf user-dirs.dirs`)

func thisSystem() system { return systemOf(runtime.GOOS, os.Getenv) }

func systemOf(goos string, getenv func(string) string) system {
	s := system{home: getenv("HOME"), linksHome: true}
	if goos == "windows" {
		s = system{home: getenv("USERPROFILE")}
	}
	addRoot := func(name, variable string, parts ...string) root {
		r := root{name: name, inside: filepath.Join(parts...), variable: variable}
		if given := getenv(variable); filepath.IsAbs(given) {
			r.real = given
		} else if s.home != "" {
			r.real = filepath.Join(s.home, r.inside)
		}
		s.roots = append(s.roots, r)
		return r
	}
	addEngine := func(name string, in root, parts ...string) {
		r := root{name: name, inside: filepath.Join(in.inside, filepath.Join(parts...))}
		if in.real != "" {
			r.real = filepath.Join(in.real, filepath.Join(parts...))
		}
		s.roots = append(s.roots, r)
	}
	pin := func(variable, folder string, parts ...string) {
		if folder != "" && getenv(variable) == "" {
			s.pinned = append(s.pinned, variable+"="+filepath.Join(folder, filepath.Join(parts...)))
		}
	}

	var config root
	switch goos {
	case "windows":
		config = addRoot(configRoot, "APPDATA", "AppData", "Roaming")
		addEngine(loveRoot, config, "LOVE")
		addEngine(godotRoot, config, "Godot", "app_userdata")
		pin("PYTHONUSERBASE", config.real, "Python")
		pin("UV_PYTHON_INSTALL_DIR", config.real, "uv", "python")
	case "darwin":
		config = addRoot(configRoot, "", "Library", "Application Support")
		addRoot(dataRoot, "XDG_DATA_HOME", ".local", "share")
		addRoot(stateRoot, "XDG_CONFIG_HOME", ".config")
		addEngine(loveRoot, config, "LOVE")
		addEngine(godotRoot, config, "Godot", "app_userdata")
	default:
		config = addRoot(configRoot, "XDG_CONFIG_HOME", ".config")
		data := addRoot(dataRoot, "XDG_DATA_HOME", ".local", "share")
		addRoot(stateRoot, "XDG_STATE_HOME", ".local", "state")
		addEngine(loveRoot, data, "love")
		addEngine(godotRoot, data, "godot", "app_userdata")
		pin("XDG_CACHE_HOME", s.home, ".cache")
		pin("PYTHONUSERBASE", s.home, ".local")
		pin("XAUTHORITY", s.home, ".Xauthority")
	}
	pin("GOENV", config.real, "go", "env")
	if s.linksHome {
		s.roots = append(s.roots, root{name: homeRoot, real: s.home, variable: "HOME"})
		pin("CARGO_HOME", s.home, ".cargo")
		pin("RUSTUP_HOME", s.home, ".rustup")
		pin("GRADLE_USER_HOME", s.home, ".gradle")
		pin("NUGET_PACKAGES", s.home, ".nuget", "packages")
		// A variable would override what "go env -w" has set.
		goSettings, _ := os.ReadFile(cmp.Or(getenv("GOENV"), filepath.Join(config.real, "go", "env"))) // most users have none
		if !strings.Contains(string(goSettings), "GOPATH=") {
			pin("GOPATH", s.home, "go")
		}
	}
	return s
}

func (s system) root(name string) (root, bool) {
	for _, r := range s.roots {
		if r.name == name {
			return r, true
		}
	}
	return root{}, false
}

// holdsRoot reports whether a place in the throwaway home folder is a root's stand-in, or lies above one.
func (s system) holdsRoot(inside string) bool {
	for _, r := range s.roots {
		if strings.HasPrefix(r.inside+string(filepath.Separator), inside+string(filepath.Separator)) {
			return true
		}
	}
	return false
}
