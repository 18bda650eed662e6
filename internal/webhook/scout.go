package webhook

import (
	"context"
	"slices"

	"seckill/internal/ledger"
	"seckill/internal/sale"
)

// Several of a type are kept, so that one event which fails for its own reasons does not stand for all.
const samplesPerType = 16

// samples are the numbers of some of a sale's waiting events. Only the lane of new events uses them.
type samples struct {
	byType map[sale.EventType][]int64
	// readThrough says how far the log has been searched, so that it is read once.
	readThrough int64
}

// scout offers a receiver that seems dead the other types of event that wait, however far down the log.
// They are sent again in their turn.
func (s *Sender) scout(ctx context.Context, lease *ledger.Lease) error {
	number, reached := lease.Sale.Number, lease.Deliveries[0].Seq
	found := s.samples[number]
	if !s.health.seemsDead() {
		if found != nil && found.readThrough <= lease.Deliveries[0].Through {
			delete(s.samples, number)
		}
		return nil
	}
	if found == nil {
		found = &samples{byType: map[sale.EventType][]int64{}}
		s.samples[number] = found
	}
	for t, seqs := range found.byType {
		found.byType[t] = slices.DeleteFunc(seqs, func(seq int64) bool { return seq < reached })
	}
	if err := s.collect(ctx, lease, found); err != nil {
		return err
	}
	p, worst := s.health.paces[ledger.Waiting], s.health.worstType()
	for t, seqs := range found.byType {
		if t == worst || len(seqs) == 0 || !p.probing() {
			continue
		}
		next := seqs[0]
		events, err := s.ledger.LeasedEvents(ctx, lease, ledger.Delivery{Seq: next, Through: next})
		if err != nil {
			return err
		}
		// After a restore the number may be another event's, or nobody's.
		if found.byType[t] = seqs[1:]; len(events) == 1 && events[0].Type == t && !s.offer(ctx, messageOf(number, &events[0])) {
			found.byType[t] = append(seqs[1:], next)
		}
	}
	return nil
}

// offer reports whether the receiver took the event. A failure leaves nothing owed: the event still waits in the log.
func (s *Sender) offer(ctx context.Context, m Message) bool {
	p := s.health.paces[ledger.Waiting]
	if !p.enter(ctx) {
		return false
	}
	defer p.leave()
	return s.call(ctx, ledger.Waiting, m) == nil
}

func (s *Sender) collect(ctx context.Context, lease *ledger.Lease, found *samples) error {
	for {
		from := max(found.readThrough+1, lease.Deliveries[0].Seq)
		events, err := s.ledger.LeasedEvents(ctx, lease, ledger.Delivery{Seq: from, Through: from + ledger.MaxLeasedEvents - 1})
		if err != nil {
			return err
		}
		for _, e := range events {
			if isSent(e.Type) && len(found.byType[e.Type]) < samplesPerType {
				found.byType[e.Type] = append(found.byType[e.Type], e.Seq)
			}
			found.readThrough = e.Seq
		}
		if len(events) < ledger.MaxLeasedEvents {
			return nil
		}
	}
}
