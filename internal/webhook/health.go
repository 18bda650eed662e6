package webhook

import (
	"sync"

	"seckill/internal/ledger"
	"seckill/internal/sale"
)

// health tells a dead receiver from one that cannot take some types of event, and sets the lanes' paces by that.
// New events go in the log's order, so slowing down for failing holds would keep the payments behind them waiting.
type health struct {
	paces map[ledger.Stage]*pace

	mu sync.Mutex
	// failures counts the calls since the last success.
	failures map[sale.EventType]int
	// broken types made the receiver seem dead until it took another type.
	broken map[sale.EventType]bool
}

func newHealth() *health {
	return &health{
		paces:    map[ledger.Stage]*pace{ledger.Waiting: newPace(firstTries), ledger.Retrying: newPace(retries)},
		failures: map[sale.EventType]int{}, broken: map[sale.EventType]bool{},
	}
}

func (h *health) seemsDead() bool { return h.paces[ledger.Waiting].probing() }

func (h *health) succeeded(t sale.EventType) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.seemsDead() {
		for failing := range h.failures {
			h.broken[failing] = true
		}
	}
	delete(h.broken, t)
	clear(h.failures)
	for _, p := range h.paces {
		p.failures.Store(0)
	}
}

func (h *health) failed(stage ledger.Stage, t sale.EventType, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.failures[t]++
	if eventsFault := refusesEvent(err) || h.broken[t] && failsOnEvent(err); !eventsFault || stage == ledger.Retrying {
		h.paces[stage].failures.Add(1)
	}
}

// worstType is the one that has failed most often since the last success.
func (h *health) worstType() (worst sale.EventType) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for t, failures := range h.failures {
		if failures > h.failures[worst] {
			worst = t
		}
	}
	return worst
}
