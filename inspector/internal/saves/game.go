package saves

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// How much of a game's source is searched for the names of its save folders.
const (
	mostEntries     = 20_000
	mostSourceBytes = 1 << 20
	deepestSource   = 5
)

// A Game knows which folders hold one game's saves.
type Game struct {
	system system
	// folders are names of Files, such as "love/cave". They need not exist, and one may be a single file.
	folders []string
}

// Find works out where the game that a command starts keeps its saves. An engine's project says so;
// for other games it goes by the text in the source files that ask the system for a place to save in.
func Find(command []string) *Game { return find(thisSystem(), command) }

func find(s system, command []string) *Game {
	g := &Game{system: s}
	project := projectOf(command)
	if settings, err := os.ReadFile(filepath.Join(project, "project.godot")); err == nil {
		g.addGodot(string(settings))
	} else if isFile(filepath.Join(project, "main.lua")) {
		g.add(loveRoot, filepath.Base(project))
		for _, name := range quotedIn(project, loveIdentity, ".lua") {
			g.add(loveRoot, name)
		}
	} else if isLove(command) {
		g.addLoveArchive(command)
	} else {
		g.addNamedInSource(project)
	}
	return g
}

// projectOf returns the folder that the command names, as in "love games/cave", or else the working folder.
func projectOf(command []string) string {
	project := "."
	for _, word := range slices.Backward(command[1:]) {
		if filepath.Base(word) == "project.godot" {
			word = filepath.Dir(word)
		}
		if isFile(filepath.Join(word, "project.godot")) || isFile(filepath.Join(word, "main.lua")) {
			project = word
			break
		}
	}
	full, _ := filepath.Abs(project) // without a working folder, nothing is found
	return full
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func (g *Game) add(root, folder string) {
	name := root + "/" + folder
	if isSafeName(name) && !slices.Contains(g.folders, name) {
		g.folders = append(g.folders, name)
	}
}

// owns reports whether a File's name lies in one of the game's save folders.
func (g *Game) owns(name string) bool {
	return slices.ContainsFunc(g.folders, func(folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") })
}

var (
	godotSetting    = regexp.MustCompile(`(?m)^config/(name|use_custom_user_dir|custom_user_dir_name)\s*=\s*"?(.*?)"?\s*$`)
	godotFolderName = strings.NewReplacer(":", "-", "*", "-", "?", "-", `"`, "-", "<", "-", ">", "-", "|", "-", "/", "-", `\`, "-")
)

func (g *Game) addGodot(project string) {
	settings := map[string]string{}
	for _, match := range godotSetting.FindAllStringSubmatch(project, -1) {
		settings[match[1]] = match[2]
	}
	name := strings.TrimSpace(godotFolderName.Replace(settings["name"]))
	if name == "" {
		g.add(godotRoot, "[unnamed project]")
		return
	}
	if settings["use_custom_user_dir"] != "true" {
		g.add(godotRoot, name)
		return
	}
	if custom := settings["custom_user_dir_name"]; custom != "" {
		name = custom
	}
	g.add(dataRoot, name)
	g.add(configRoot, name)
}

func isLove(command []string) bool {
	return slices.ContainsFunc(command, func(word string) bool { return filepath.Ext(word) == ".love" })
}

func (g *Game) addLoveArchive(command []string) {
	for _, word := range command {
		if name, ok := strings.CutSuffix(filepath.Base(word), ".love"); ok {
			g.add(loveRoot, name)
		}
	}
	for _, name := range quotedIn(".", loveIdentity, ".lua") {
		g.add(loveRoot, name)
	}
}

var (
	loveIdentity = regexp.MustCompile(`\.identity\s*=|setIdentity`)
	asksForPlace = regexp.MustCompile(`UserConfigDir|UserHomeDir|GetPrefPath|gdata\.Open|\bxdg\.|XDG_(DATA|CONFIG|STATE)_HOME|"APPDATA"|"HOME"|homedir\(`)
	quoted       = regexp.MustCompile(`"([^"\n]{1,80})"|'([^'\n]{1,80})'`)
	// notSaves are folders that a game's source may name on the way to its own, or for some other reason.
	// Some hold passwords and keys, which must never get into a recording.
	notSaves = strings.Fields(`
		.cache .hitstop .steam Steam steam discord Documents Desktop Downloads Pictures Music Videos
		.ssh .gnupg .aws .azure .netrc .env .npmrc .pypirc .cargo .gradle .m2 .docker .kube .gitconfig .git-credentials
		.bashrc .zshrc .profile .bash_history .zsh_history .mozilla gh gcloud itch keyrings google-chrome chromium`)
)

func (g *Game) addNamedInSource(project string) {
	for _, literal := range quotedIn(project, asksForPlace, ".go", ".c", ".cc", ".cpp", ".h", ".hpp", ".rs", ".cs", ".js", ".mjs", ".cjs") {
		for _, name := range strings.FieldsFunc(literal, func(r rune) bool { return r == '/' || r == '\\' }) {
			if slices.Contains(toolFolders, name) || slices.Contains(notSaves, name) {
				continue
			}
			for _, r := range g.system.roots {
				// What is not hidden in the home folder is the user's, unless it has a file's extension.
				isUsers := r.name == homeRoot && path.Ext(name) == ""
				if r.name != loveRoot && r.name != godotRoot && !isUsers && !g.system.holdsRoot(filepath.Join(r.inside, name)) {
					g.add(r.name, name)
				}
			}
		}
	}
}

// quotedIn lists the string literals of the source files that match a pattern.
func quotedIn(project string, pattern *regexp.Regexp, extensions ...string) (literals []string) {
	seen := 0
	files := os.DirFS(project)
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error { // what cannot be read names nothing
		seen++
		switch {
		case err != nil:
			return nil //nolint:nilerr // the other files are still searched
		case seen > mostEntries:
			return fs.SkipAll
		case entry.IsDir() && name != "." && isNotTheGames(name):
			return fs.SkipDir
		case !slices.Contains(extensions, path.Ext(name)) || strings.HasPrefix(entry.Name(), "hitstop."):
			return nil
		}
		if info, err := fs.Stat(files, name); err != nil || !info.Mode().IsRegular() || info.Size() > mostSourceBytes {
			return nil //nolint:nilerr // as above
		}
		source, _ := fs.ReadFile(files, name)
		if pattern.Match(source) {
			for _, match := range quoted.FindAllSubmatch(source, -1) {
				literals = append(literals, string(match[1])+string(match[2]))
			}
		}
		return nil
	})
	return literals
}

func isNotTheGames(folder string) bool {
	name := path.Base(folder)
	return strings.HasPrefix(name, ".") || strings.Count(folder, "/") >= deepestSource ||
		slices.Contains([]string{"hitstop", "node_modules", "vendor", "third_party", "external", "_deps", "target", "venv"}, name)
}
