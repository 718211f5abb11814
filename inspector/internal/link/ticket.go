package link

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/hitstop-go/hitstop/internal/wire"
)

// listenersFolder lies beside the ticket's file, and holds the ticket of each inspector that is listening.
// Games read only the one file, which the latest has. When that one goes, it hands the file to the next latest.
const listenersFolder = "listening"

func listenerFile(ticket wire.Ticket) string {
	return filepath.Join(filepath.Dir(wire.TicketFile()), listenersFolder, fmt.Sprintf("%d-%d", os.Getpid(), ticket.Port))
}

// publish puts a ticket where games look for one, in a file that only the user can read.
func publish(ticket wire.Ticket) error {
	if wire.TicketFile() == "" {
		return errors.New("cannot write the ticket: there is no home folder")
	}
	for _, path := range []string{listenerFile(ticket), wire.TicketFile()} {
		if err := writePrivate(path, ticket.String()+"\n"); err != nil {
			return fmt.Errorf("cannot write the ticket: %w", err)
		}
	}
	return nil
}

// writePrivate makes a new file, since one that is there might be open to others, or be a link.
func writePrivate(path, contents string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "link-*")
	if err != nil {
		return err
	}
	_, err = file.WriteString(contents)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// withdraw undoes publish. A failure leaves a ticket to a closed port, which games pass over.
func withdraw(ticket wire.Ticket) {
	if wire.TicketFile() == "" {
		return
	}
	folder := filepath.Dir(listenerFile(ticket))
	_ = os.Remove(listenerFile(ticket))
	next := latestListener(folder)
	_ = os.Remove(folder) // only if it is empty
	if now, _ := os.ReadFile(wire.TicketFile()); string(now) != ticket.String()+"\n" {
		return
	}
	if next != "" {
		_ = writePrivate(wire.TicketFile(), next)
	} else {
		_ = os.Remove(wire.TicketFile())
	}
}

// latestListener returns the contents of the newest file whose inspector still runs, and removes those of the ones that were killed.
func latestListener(folder string) (ticket string) {
	entries, _ := os.ReadDir(folder)
	var newest time.Time
	for _, entry := range entries {
		var pid, port int
		if _, err := fmt.Sscanf(entry.Name(), "%d-%d", &pid, &port); err != nil || pid <= 0 {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		if !isAlive(pid) {
			_ = os.Remove(path)
			continue
		}
		info, infoErr := entry.Info()
		contents, readErr := os.ReadFile(path)
		if infoErr == nil && readErr == nil && info.ModTime().After(newest) {
			ticket, newest = string(contents), info.ModTime()
		}
	}
	return ticket
}
