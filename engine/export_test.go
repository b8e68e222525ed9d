package engine

// SetSpillAt returns the previous setting.
func SetSpillAt(values int) (previous int) {
	previous, spillAt = spillAt, values
	return previous
}
