package shop

import (
	"slices"
	"sync"
)

// eventLog is the array behind the Events of a session and of those that follow from it.
type eventLog struct {
	sync.Mutex
	events []Event
}

// record adds an event. The first session to go on from another extends their shared log,
// and any other copies it, so a step costs the same however long the session is.
func (s Session) record(event Event) Session {
	if events := s.log.extend(s.Events, event); events != nil {
		s.Events = events
		return s
	}
	s.log = &eventLog{events: append(slices.Clip(s.Events), event)}
	s.Events = slices.Clip(s.log.events)
	return s
}

// extend returns nil unless the events are the whole log.
func (l *eventLog) extend(events []Event, event Event) []Event {
	if l == nil {
		return nil
	}
	l.Lock()
	defer l.Unlock()
	if len(events) != len(l.events) || &events[0] != &l.events[0] {
		return nil
	}
	l.events = append(l.events, event)
	return slices.Clip(l.events)
}
