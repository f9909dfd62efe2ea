package ledger

import "sync"

// generationSize is two keys each for 2,048 sessions.
const generationSize = 4096

// key finds a session by its sid or by its token.
type key struct {
	value   string
	isToken bool
}

// cache keeps recently used sessions, in two generations: when the young one is
// full, the old one is dropped. So memory is bounded even if no session is ever
// closed, and one that was dropped is simply read from the file again.
type cache struct {
	mu         sync.Mutex
	young, old map[key]*session
}

func (c *cache) get(k key) *session {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.young[k]
	if s == nil {
		if s = c.old[k]; s != nil {
			c.keep(s)
		}
	}
	return s
}

func (c *cache) put(s *session) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keep(s)
}

func (c *cache) keep(s *session) {
	if c.young == nil || len(c.young) >= generationSize {
		c.young, c.old = map[key]*session{}, c.young
	}
	for _, k := range s.keys() {
		c.young[k] = s
	}
}

func (c *cache) drop(s *session) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, k := range s.keys() {
		delete(c.young, k)
		delete(c.old, k)
	}
}
