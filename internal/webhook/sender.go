package webhook

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"seckill/internal/ledger"
	"seckill/internal/metrics"
	"seckill/internal/sale"
	"seckill/internal/worker"
)

const (
	// The calls that one worker has open. Retries have their own, so that they never hold up new events.
	firstTries, retries = 32, 16
	// A lease starts calls for startFor, and outlasts the last of them.
	startFor = 3 * time.Second
	leaseFor = startFor + callTimeout + 5*time.Second
	// Events gather this long between leases, so that a trickle costs the ledger few writes.
	gatherFor = 250 * time.Millisecond
	// Shelved sales are searched for late payments and refunds this often.
	shelvedEvery = 2 * time.Second
	measureEvery = 5 * time.Second
)

// Sender delivers the event log. Any number may run at once, and any may die at any moment.
type Sender struct {
	ledger   *ledger.Ledger
	receiver *Receiver
	log      *slog.Logger

	health  *health
	samples map[sale.Number]*samples
	// ending has the leases whose last calls are still open.
	ending        sync.WaitGroup
	shelvedReadAt time.Time
}

// NewSender must be called before the node starts to shelve sales.
func NewSender(ctx context.Context, l *ledger.Ledger, receiver *Receiver, log *slog.Logger) (*Sender, error) {
	return &Sender{ledger: l, receiver: receiver, log: log, health: newHealth(), samples: map[sale.Number]*samples{}}, l.StartWebhooks(ctx)
}

// Run sends until ctx ends, and then hands back what it has leased.
func (s *Sender) Run(ctx context.Context) {
	var loops sync.WaitGroup
	for stage := range s.health.paces {
		loops.Go(func() {
			worker.Loop(ctx, s.log, "sending webhooks", gatherFor, func(ctx context.Context) (_ bool, err error) {
				for more := true; more && err == nil; {
					more, err = s.step(ctx, stage)
				}
				// Told of work, Loop would come back before any events had gathered.
				return false, err
			})
		})
	}
	loops.Go(func() { worker.Loop(ctx, s.log, "counting webhooks", measureEvery, s.measure) })
	loops.Wait()
	s.ending.Wait()
	s.receiver.transport.CloseIdleConnections()
}

// step starts one lease for each sale with work at a stage, and reports whether there is plainly more.
func (s *Sender) step(ctx context.Context, stage ledger.Stage) (more bool, err error) {
	numbers, err := s.salesWithWork(ctx, stage)
	if err != nil {
		return false, err
	}
	// While the receiver is failing few sales get a turn, so none may always be first.
	rand.Shuffle(len(numbers), func(i, j int) { numbers[i], numbers[j] = numbers[j], numbers[i] })
	for _, number := range numbers {
		if !s.health.paces[stage].ready(ctx) {
			return false, nil
		}
		lease, err := s.ledger.LeaseDeliveries(ctx, number, stage, sale.Lasting(leaseFor))
		if err != nil {
			return false, err
		}
		if lease == nil {
			continue
		}
		events, err := s.deliver(ctx, lease, stage)
		if err == nil && stage == ledger.Waiting {
			err = s.scout(ctx, lease)
		}
		if err != nil {
			return false, err
		}
		more = more || events >= ledger.MaxLeasedEvents/8
	}
	return more, nil
}

func (s *Sender) salesWithWork(ctx context.Context, stage ledger.Stage) ([]sale.Number, error) {
	due, err := s.ledger.SalesWithDueDeliveries(ctx, stage)
	if err != nil || stage != ledger.Waiting {
		return due, err
	}
	shelvedToo := time.Since(s.shelvedReadAt) >= shelvedEvery
	fresh, err := s.ledger.SalesWithNewEvents(ctx, shelvedToo)
	// A shelved sale may have more than one lease's worth, so rest only once none has any.
	if shelvedToo && !slices.ContainsFunc(fresh, s.isShelved) {
		s.shelvedReadAt = time.Now()
	}
	return slices.Compact(slices.Sorted(slices.Values(append(due, fresh...)))), err
}

func (s *Sender) isShelved(number sale.Number) bool {
	v := s.ledger.ViewOf(number)
	return v == nil || !v.Live()
}

// deliver returns once it has started the lease's calls, or as many as time allowed, and counts their events.
// The lease ends in the background, so that an event which the receiver sits on holds up no other.
func (s *Sender) deliver(ctx context.Context, lease *ledger.Lease, stage ledger.Stage) (started int, err error) {
	p := s.health.paces[stage]
	starting, cancel := context.WithTimeout(ctx, startFor)
	defer cancel()
	var (
		calls sync.WaitGroup
		mu    sync.Mutex
		owed  []ledger.Delivery
	)
	owe := func(d ledger.Delivery) {
		mu.Lock()
		defer mu.Unlock()
		owed = append(owed, d)
	}
	for _, d := range lease.Deliveries {
		var events []sale.Event
		if starting.Err() == nil && err == nil {
			events, err = s.ledger.LeasedEvents(ctx, lease, d)
		}
		for d.DueAt = 0; len(events) > 0; events = events[1:] {
			if e, one := &events[0], d; isSent(e.Type) {
				if !p.enter(starting) {
					cancel()
					break
				}
				one.Seq, one.Through = e.Seq, e.Seq
				calls.Go(func() {
					defer p.leave()
					if err := s.call(ctx, stage, messageOf(lease.Sale.Number, e)); err != nil && ctx.Err() != nil {
						owe(one)
					} else if err != nil {
						owe(afterFailure(one, err, s.ledger.Now()))
					}
				})
			}
			d.Seq = events[0].Seq + 1
			started++
		}
		if d.Seq <= d.Through && (err != nil || starting.Err() != nil) {
			owe(d)
		}
	}
	s.ending.Go(func() {
		calls.Wait()
		if err := s.ledger.EndLease(context.WithoutCancel(ctx), lease, owed); err != nil {
			s.log.Warn("webhooks could not be marked as delivered, and will be sent again", "error", err)
		}
	})
	return started, err
}

func (s *Sender) call(ctx context.Context, stage ledger.Stage, m Message) error {
	err := s.receiver.Send(ctx, m)
	switch {
	case err == nil:
		metrics.WebhookDelivered.Inc()
		s.health.succeeded(m.Type)
	case ctx.Err() == nil:
		metrics.WebhookFailed.Inc()
		s.health.failed(stage, m.Type, err)
		s.log.Warn("a webhook was not delivered", "receiver", s.receiver.Origin(), "event", m.ID, "error", err)
	}
	return err
}

func (s *Sender) measure(ctx context.Context) (bool, error) {
	backlog, err := s.ledger.WebhookBacklog(ctx)
	if err != nil {
		return false, err
	}
	for stage, events := range map[ledger.Stage]int64{ledger.Waiting: backlog.Waiting, ledger.Retrying: backlog.Retrying, ledger.Failed: backlog.Failed} {
		metrics.WebhookBacklog.WithLabelValues(string(stage)).Set(float64(events))
	}
	var lag time.Duration
	if backlog.WaitingSince != 0 {
		lag = sale.Duration(s.ledger.Now() - backlog.WaitingSince).Std()
	}
	metrics.WebhookLag.Set(lag.Seconds())
	return false, nil
}
