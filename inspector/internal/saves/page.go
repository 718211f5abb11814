package saves

import "encoding/json"

// pageStorage names a page's localStorage and sessionStorage, which its adapter hands over as one JSON object.
const (
	pageStorage  = "browser/storage.json"
	emptyStorage = "{}"
)

// OfPage returns the saves of a page that started with this storage.
func OfPage(storage []byte) *Kept {
	kept := new(Kept)
	if string(storage) == emptyStorage {
		kept.add([]File{{Name: pageStorage, Absent: true}})
	} else {
		kept.add([]File{{Name: pageStorage, Data: storage}})
	}
	return kept
}

// PageStorage undoes OfPage. It returns nil if the saves, which may be nil, do not say what the storage was.
func (k *Kept) PageStorage() []byte {
	if k == nil {
		return nil
	}
	for _, f := range k.Files {
		if f.Name == pageStorage && f.Absent {
			return []byte(emptyStorage)
		}
		if f.Name == pageStorage && json.Valid(f.Data) {
			return f.Data
		}
	}
	return nil
}
