package phone

import "sync"

// queue runs work one piece at a time, in order. It has a goroutine only while
// there is work, so an idle phone has none.
type queue struct {
	mu      sync.Mutex
	work    []func()
	running bool
}

func (q *queue) post(work func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.work = append(q.work, work)
	if !q.running {
		q.running = true
		go q.run()
	}
}

func (q *queue) run() {
	for {
		q.mu.Lock()
		batch := q.work
		q.work, q.running = nil, len(batch) > 0
		q.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		for _, work := range batch {
			work()
		}
	}
}

// drain returns once all that was posted before it has run.
func (q *queue) drain() {
	done := make(chan struct{})
	q.post(func() { close(done) })
	<-done
}
