package link

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hitstop-go/hitstop/internal/wire"
)

// publish puts a ticket where games look for one, in a file that only the user can read.
func publish(ticket wire.Ticket) error {
	path := wire.TicketFile()
	if path == "" {
		return errors.New("cannot write the ticket: there is no home folder")
	}
	if err := writePrivate(path, ticket.String()+"\n"); err != nil {
		return fmt.Errorf("cannot write the ticket: %w", err)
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

// replace withdraws a ticket in favour of another, or of none, unless a later inspector has published its own.
// A failure leaves a ticket to a closed port, which games pass over.
func replace(old wire.Ticket, next *wire.Ticket) {
	if now, _ := os.ReadFile(wire.TicketFile()); string(now) != old.String()+"\n" {
		return
	}
	if next != nil {
		_ = publish(*next)
	} else {
		_ = os.Remove(wire.TicketFile())
	}
}
