package setup

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
)

var (
	godot4 = godot("godot4", "project.godot with config_version=5", func(settings string) bool { return !godot3Settings.MatchString(settings) })
	godot3 = godot("godot3", "project.godot with config_version=4", godot3Settings.MatchString)
)

const (
	godotSettings = "project.godot"
	godotFolder   = "addons/hitstop_adapter"
	godotScript   = godotFolder + "/hitstop.gd"
	// Many games have a hit-stop effect of their own, and the autoload then takes its second name.
	autoloadName, spareAutoloadName = "Hitstop", "HitstopAdapter"
	// The comment tells a section that we added from an empty one that was there.
	autoloadSection = "\n; Added by inspector init\n[autoload]\n\n"
)

var (
	godot3Settings  = regexp.MustCompile(`(?m)^config_version\s*=\s*[34]\b`)
	autoloadHeading = regexp.MustCompile(`(?m)^\[autoload\][ \t]*\r?\n(\r?\n)?`)
	ownAutoload     = regexp.MustCompile(`(?m)^` + autoloadName + `\s*=`)
	ownClass        = regexp.MustCompile(`\bclass_name\s+` + autoloadName + `\b`)
	emptySection    = regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(autoloadSection), "\n", `\r?\n`) + `$`)
)

func godot(name, sign string, isVersion func(settings string) bool) engine {
	return engine{
		name: name,
		sign: sign,
		detect: func(p *project) bool {
			settings, exists := p.read(godotSettings)
			return exists && isVersion(settings)
		},
		install: func(p *project) (string, error) { return installGodot(p, name) },
		remove:  removeGodot,
	}
}

func installGodot(p *project, adapter string) (string, error) {
	settings, exists := p.read(godotSettings)
	if !exists {
		return "", fmt.Errorf("%s is missing", p.path(godotSettings))
	}
	p.copyAdapter(adapter, godotFolder)
	if !ourAutoload(p).MatchString(settings) {
		name := autoloadName
		if ownAutoload.MatchString(settings) || declaresOurName(p) {
			name = spareAutoloadName
		}
		p.write(godotSettings, withAutoload(settings, name+`="*res://`+godotScript+`"`+"\n"))
	}
	return "In the game's folder, run: {inspector} -- godot\n" +
		"Or run {inspector} --listen, and press Play in the editor. If the editor is open, reload the project first.", nil
}

// withAutoload puts a line first among the autoloads, so that the adapter sets the random seed before any other uses it.
func withAutoload(settings, line string) string {
	if at := autoloadHeading.FindStringIndex(settings); at != nil {
		return settings[:at[1]] + withLineEndsOf(settings, line) + settings[at[1]:]
	}
	return settings + withLineEndsOf(settings, autoloadSection+line)
}

// ourAutoload matches the adapter's line, in which the editor may have replaced the path with the script's unique id.
func ourAutoload(p *project) *regexp.Regexp {
	target := regexp.QuoteMeta("res://" + godotScript)
	if uid, exists := p.read(godotScript + ".uid"); exists {
		target += "|" + regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSpace(uid), ""))
	}
	return regexp.MustCompile(`(?m)^\w+\s*=\s*"\*?(` + target + `)"(\r?\n)?`)
}

// declaresOurName reports whether a script has a global class that the autoload would clash with.
func declaresOurName(p *project) (found bool) {
	_ = fs.WalkDir(os.DirFS(p.dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && path.Ext(name) == ".gd" {
			script, _ := p.read(name)
			found = found || ownClass.MatchString(script)
		}
		return nil // a folder that we cannot read, Godot cannot read either
	})
	return found
}

func removeGodot(p *project) error {
	if settings, exists := p.read(godotSettings); exists {
		p.write(godotSettings, emptySection.ReplaceAllString(ourAutoload(p).ReplaceAllString(settings, ""), ""))
	}
	p.deleteAdapter(godotFolder)
	return nil
}
