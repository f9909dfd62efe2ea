package shop_test

import (
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

func TestSessionsThatPartKeepTheirOwnEvents(t *testing.T) {
	var parent shop.Session
	for range 5 {
		parent = parent.Turn(wire.TurnWait, "parent")
	}
	children := make([]shop.Session, 8)
	var forks sync.WaitGroup
	for i := range children {
		forks.Go(func() { children[i] = parent.Turn(wire.TurnWait, strconv.Itoa(i)).Turn(wire.TurnWait, strconv.Itoa(i)) })
	}
	forks.Wait()
	assert.Len(t, parent.Events, 5)
	for i, child := range children {
		texts := []string{child.Events[4].Text, child.Events[5].Text, child.Events[6].Text}
		assert.Equal(t, []string{"parent", strconv.Itoa(i), strconv.Itoa(i)}, texts)
	}
}
