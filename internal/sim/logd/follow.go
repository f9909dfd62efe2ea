package logd

// Follow returns a function that returns what "logcat" with those arguments has printed
// since its last call. It needs no process, which an idle phone would have to keep.
func (l *Log) Follow(args []string) (next func() []byte, err error) {
	q, err := parseQuery(args)
	if err != nil {
		return nil, err
	}
	var after uint64
	return func() (lines []byte) {
		var entries []Entry
		entries, after, _ = l.read(q.buffers, after, q.wants)
		for _, entry := range entries {
			lines = q.render(lines, entry)
		}
		return lines
	}, nil
}
