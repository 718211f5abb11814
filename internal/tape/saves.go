package tape

// savesRecord holds the save files that the game started with. It is stored like a record of an unknown
// kind, so that earlier versions keep it, and so that it goes wherever frame 0 is copied.
const savesRecord recordKind = 'S'

// PutSaves writes what the game started with, in place of any that was written earlier. Frame 0 must have been written.
func (w *Writer) PutSaves(payload []byte) error {
	if err := w.Flush(); err != nil {
		return err
	}
	return w.sink.put(record{header{kind: savesRecord}, payload})
}

// Saves returns the payload of the last PutSaves, or nil.
func (r *Recording) Saves() (payload []byte, err error) {
	if err := r.Verify(); err != nil {
		return nil, err
	}
	records, err := r.foreign(Range{})
	for _, f := range records {
		if recordKind(f.Kind) == savesRecord {
			payload = f.Payload
		}
	}
	return payload, err
}
