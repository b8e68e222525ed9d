package bank

import (
	"fmt"
	"runtime/debug"

	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/storage"
)

// Guard runs f, which uses a bank's values outside the engine. The methods
// that return no error, such as those of the pool, panic if they meet damage
// in the store; Guard returns that as an error.
func Guard(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch r := recover().(type) {
		case nil:
		case value.Fault:
			err = r.Err
		case interface{ Addr() uintptr }:
			err = fmt.Errorf("the store is %w: it was cut short while in use", storage.ErrDamaged)
		default:
			panic(r)
		}
	}()
	return f()
}

// must turns an error into a [value.Fault].
func must[T any](v T, err error) T {
	if err != nil {
		panic(value.Fault{Err: err})
	}
	return v
}
