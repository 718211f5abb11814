package outfile

import "fmt"

// A NamedError already says which file it is about, so that no caller need add a name.
type NamedError struct{ error }

func (e NamedError) Unwrap() error { return e.error }

// Errorf makes a NamedError.
func Errorf(format string, args ...any) error { return NamedError{fmt.Errorf(format, args...)} }
