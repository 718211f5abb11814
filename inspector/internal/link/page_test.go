package link

import (
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/wire"
)

var pageTicket = wire.Ticket{Port: 1, Token: "secret", Mode: wire.Headless}

// Nothing is dialled for these: they are refused by their spelling.
func TestOnlyFilesAndLoopbackArePages(t *testing.T) {
	for _, page := range []string{
		"https://game.invalid/", "http://localhost.invalid/", "http://localhost@game.invalid/", "http://192.0.2.1/", "ftp://localhost/", "file://host.invalid/a.html",
	} {
		if address, err := new(visit).addressOf(page, pageTicket); err == nil || address != nil {
			t.Errorf("%s became %v, with the error %v", page, address, err)
		}
	}
	if IsPage("love") || !IsPage("game/INDEX.HTM?level=2") {
		t.Error("a page is not told from a program")
	}
}

func TestAFileIsServedOnlyToItsBrowser(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv(browserVariable, os.Args[0])
	if err := os.Mkdir("my game", 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"level.json", filepath.Join("my game", "play.html")} {
		if err := os.WriteFile(name, []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	v, err := newVisit([]string{"my game/play.html?level=2"}, pageTicket, windowSize{})
	if err != nil {
		t.Fatal(err)
	}
	page := strings.TrimPrefix(v.command[len(v.command)-1], "--app=")
	site, query, _ := strings.Cut(page, "/my%20game/play.html?")
	if query != "level=2&hitstop="+pageTicket.String() {
		t.Fatalf("the browser is sent to %s", page)
	}
	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: jar}
	for _, step := range []struct {
		address string
		status  int
	}{{site + "/level.json", http.StatusNotFound}, {page, http.StatusOK}, {site + "/level.json", http.StatusOK}} {
		answer, err := browser.Get(step.address)
		if err != nil {
			t.Fatal(err)
		}
		_ = answer.Body.Close()
		if answer.StatusCode != step.status {
			t.Errorf("%s gave %d, not %d", step.address, answer.StatusCode, step.status)
		}
	}
	v.close()
	if _, err := os.Stat(v.profile); err == nil {
		t.Error("the profile is left")
	}
}

func TestAKnockIsAnsweredOnlyWithTheToken(t *testing.T) {
	d, err := openDoor(wire.Headless, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer d.close()
	const recorded = `{"local":{"best":"7"}}`
	d.terms.Store(&pageTerms{Throwaway: true, Storage: []byte(recorded)})
	knock := func(token string) string {
		answer, err := http.Post("http://"+net.JoinHostPort("127.0.0.1", strconv.Itoa(int(d.ticket.Port)))+"/?token="+token, "text/plain", strings.NewReader("{}"))
		if err != nil {
			return ""
		}
		defer func() { _ = answer.Body.Close() }()
		body, _ := io.ReadAll(answer.Body)
		return string(body)
	}
	if answer := knock("guess"); answer != "" || d.pageSaves.Load() != nil {
		t.Errorf("a stranger was told %s", answer)
	}
	if answer := knock(d.ticket.Token); answer != `{"throwaway":true,"storage":`+recorded+`}` {
		t.Errorf("the page was told %s", answer)
	}
	if kept := string(d.pageSaves.Load().PageStorage()); kept != recorded {
		t.Errorf("the new recording would keep %s", kept)
	}
}
