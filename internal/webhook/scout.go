package webhook

import (
	"context"

	"seckill/internal/ledger"
	"seckill/internal/sale"
)

// samples is one waiting event of each type, kept while the receiver seems dead. Only the lane of new events uses it.
type samples struct {
	byType map[sale.EventType]Message
	// readThrough says how far each sale's log has been searched, so that an outage reads it once.
	readThrough map[sale.Number]int64
}

// scout offers a receiver that seems dead the other types of event that wait, however far down the log.
// They are sent again in their turn.
func (s *Sender) scout(ctx context.Context, lease *ledger.Lease) error {
	if !s.health.seemsDead() {
		s.samples = nil
		return nil
	}
	if err := s.collectSamples(ctx, lease); err != nil {
		return err
	}
	p, worst := s.health.paces[ledger.Waiting], s.health.worstType()
	for t, m := range s.samples.byType {
		if t != worst && p.probing() && p.enter(ctx) {
			// A failure leaves nothing owed: the event still waits in the log.
			if s.call(ctx, ledger.Waiting, m) == nil {
				delete(s.samples.byType, t)
			}
			p.leave()
		}
	}
	return nil
}

func (s *Sender) collectSamples(ctx context.Context, lease *ledger.Lease) error {
	if s.samples == nil {
		s.samples = &samples{byType: map[sale.EventType]Message{}, readThrough: map[sale.Number]int64{}}
	}
	number := lease.Sale.Number
	for {
		from := max(s.samples.readThrough[number]+1, lease.Deliveries[0].Seq)
		events, err := s.ledger.LeasedEvents(ctx, lease, ledger.Delivery{Seq: from, Through: from + ledger.MaxLeasedEvents - 1})
		if err != nil {
			return err
		}
		for _, e := range events {
			if _, known := s.samples.byType[e.Type]; !known && isSent(e.Type) {
				s.samples.byType[e.Type] = messageOf(number, &e)
			}
			s.samples.readThrough[number] = e.Seq
		}
		if len(events) < ledger.MaxLeasedEvents {
			return nil
		}
	}
}
