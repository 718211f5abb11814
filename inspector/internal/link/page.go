package link

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/wire"
)

const (
	// ticketParameter is where a page looks for its ticket.
	ticketParameter = "hitstop"
	// dialTimeout allows for Windows, which takes two seconds to say that nothing listens on a port.
	dialTimeout = 5 * time.Second
)

// IsPage reports whether the first word of a COMMAND is a page's address or file, and not a program.
func IsPage(word string) bool {
	file, _, _ := strings.Cut(word, "?")
	return strings.Contains(word, "://") || slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(file)))
}

// A visit is one browser's showing of a page, with a profile of its own. The methods of a nil one do nothing.
type visit struct {
	// command starts the browser, with env added to the environment.
	command, env []string
	profile      string
	// server is nil unless the page is a file.
	server *http.Server
}

// newVisit returns nil for a COMMAND that is a program.
func newVisit(command []string, ticket wire.Ticket, window windowSize) (*visit, error) {
	if !IsPage(command[0]) {
		return nil, nil
	}
	browser, err := findBrowser()
	if err != nil {
		return nil, err
	}
	v := new(visit)
	address, err := v.addressOf(command[0], ticket)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", text.Quote(command[0]), err)
	}
	address.RawQuery = strings.TrimPrefix(address.RawQuery+"&"+ticketParameter+"="+ticket.String(), "&")
	v.profile, err = os.MkdirTemp("", "hitstop-page-*")
	if err != nil {
		v.close()
		return nil, fmt.Errorf("cannot make a profile for the browser: %w", err)
	}
	v.command = slices.Concat([]string{browser}, browserFlags(v.profile, ticket.Mode, window), command[1:], []string{"--app=" + address.String()})
	// A browser that is killed leaves its temporary files behind.
	v.env = []string{"TMPDIR=" + v.profile}
	return v, nil
}

func (v *visit) addressOf(page string, ticket wire.Ticket) (*url.URL, error) {
	if !strings.Contains(page, "://") {
		file, query, _ := strings.Cut(page, "?")
		return v.serve(file, query, ticket)
	}
	address, err := url.Parse(page)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if address.Scheme == "file" && (address.Host == "" || address.Host == "localhost") {
		return v.serve(fileOf(address), address.RawQuery, ticket)
	}
	if address.Scheme != "http" && address.Scheme != "https" || !isLoopback(address.Hostname()) {
		return nil, errors.New("a page must be a file, or be served from localhost")
	}
	return address, checkServed(address)
}

// fileOf drops the slash that stands before a drive's letter.
func fileOf(address *url.URL) string {
	if rest := strings.TrimPrefix(address.Path, "/"); filepath.VolumeName(rest) != "" {
		return filepath.FromSlash(rest)
	}
	return address.Path
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost")
}

// checkServed spares the user a minute's wait for a browser that shows only its error page.
func checkServed(address *url.URL) error {
	port := address.Port()
	if port == "" {
		port = address.Scheme
	}
	socket, err := net.DialTimeout("tcp", net.JoinHostPort(address.Hostname(), port), dialTimeout)
	if err != nil {
		return errors.New("nothing answers there; start the game's server first")
	}
	return socket.Close()
}

// serve puts a file on loopback, since a browser lets a page that is a file load neither modules nor its level.
// The working folder is served if the file is in it, so that the page can reach ../assets.
func (v *visit) serve(file, query string, ticket wire.Ticket) (*url.URL, error) {
	if _, err := os.Stat(file); err != nil {
		return nil, errors.Unwrap(err)
	}
	full, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	root, _ := os.Getwd() // without one, the file's folder is served
	inside, err := filepath.Rel(root, full)
	if err != nil || !filepath.IsLocal(inside) {
		root, inside = filepath.Split(full)
	}
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	v.server = &http.Server{Handler: filesFor(ticket, http.Dir(root)), ReadHeaderTimeout: helloTimeout}
	go v.server.Serve(listener) //nolint:errcheck // it ends only when it is closed
	return &url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/" + filepath.ToSlash(inside), RawQuery: query}, nil
}

// filesFor serves files only to the browser that was given the ticket, and not to the machine's other users or to other sites.
func filesFor(ticket wire.Ticket, files http.FileSystem) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie(ticketParameter); err != nil || !isSecret(cookie.Value, ticket.Token) {
			if !isSecret(r.URL.Query().Get(ticketParameter), ticket.String()) {
				http.NotFound(w, r)
				return
			}
			http.SetCookie(w, &http.Cookie{Name: ticketParameter, Value: ticket.Token, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		}
		// The game's code may be edited between two loads.
		w.Header().Set("Cache-Control", "no-cache")
		http.FileServer(files).ServeHTTP(w, r)
	})
}

func (v *visit) close() {
	if v == nil {
		return
	}
	if v.server != nil {
		_ = v.server.Close() // nothing is lost with its connections
	}
	// The browser's helpers may still be writing as they end.
	for deadline := time.Now().Add(graceToQuit); os.RemoveAll(v.profile) != nil && time.Now().Before(deadline); {
		time.Sleep(pollEvery)
	}
}
