package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"seckill/internal/sale"
)

// WebhookBacklog counts the events that the shop is owed.
type WebhookBacklog struct {
	// Waiting counts entries of the log, so it includes those of types that are not sent.
	Waiting  int64 `json:"waiting"`
	Retrying int64 `json:"retrying"`
	Failed   int64 `json:"failed"`
	// WaitingSince is when the oldest waiting event happened.
	WaitingSince sale.Instant `json:"waiting_since"`
}

func (l *Ledger) WebhookBacklog(ctx context.Context) (b WebhookBacklog, err error) {
	err = l.Report(ctx, func(tx *sql.Tx) error {
		// An event inside a run has no row of its own, but its order was made at the same moment.
		return each(ctx, tx, `SELECT 'waiting', s.number, s.standing, s.seq - COALESCE(c.seq, 0), COALESCE(e.at, o.created_at)
			FROM sales s LEFT JOIN webhook_cursors c ON c.sale = s.number
			LEFT JOIN events e ON e.sale = s.number AND e.seq = COALESCE(c.seq, 0) + 1
			LEFT JOIN orders o ON o.sale = s.number AND o.seq = COALESCE(c.seq, 0) + 1
			WHERE e.seq IS NOT NULL OR o.seq IS NOT NULL
			UNION ALL SELECT d.stage, 0, '', SUM(d.through - d.seq + 1), MIN(COALESCE(e.at, o.created_at))
			FROM webhook_deliveries d LEFT JOIN events e ON e.sale = d.sale AND e.seq = d.seq LEFT JOIN orders o ON o.sale = d.sale AND o.seq = d.seq
			WHERE e.seq IS NOT NULL OR o.seq IS NOT NULL GROUP BY d.stage`, nil, func(rows *sql.Rows) error {
			var stage Stage
			var h head
			var events int64
			var at sale.Instant
			if err := rows.Scan(&stage, &h.number, &h.standing, &events, (*int64)(&at)); err != nil {
				return err
			}
			switch {
			case stage == Retrying:
				b.Retrying += events
			case stage == Failed:
				b.Failed += events
			case h.number == 0 || h.standing == shelved || l.knownToBeReal(h.number):
				b.Waiting += events
				b.WaitingSince = min(cmp.Or(b.WaitingSince, at), at)
			}
			return nil
		})
	})
	return b, err
}

// EventKey names an event in a ledger. By its mark it never names another, even after a restore.
type EventKey struct {
	Sale sale.Number
	sale.Cursor
}

// FailingDelivery is an event that has been tried and not delivered.
type FailingDelivery struct {
	Delivery
	Event EventKey
	Type  sale.EventType
	Sale  sale.ID
	Order sale.OrderID
}

// FailingDeliveries returns up to limit of them that follow an event, by sale and seq.
func (l *Ledger) FailingDeliveries(ctx context.Context, after EventKey, limit int) (failing []FailingDelivery, err error) {
	err = l.Report(ctx, func(tx *sql.Tx) error {
		if err := each(ctx, tx, `SELECT d.sale, d.seq, s.id, d.stage, d.due_at, d.attempts, d.failing_since, d.last_error
			FROM webhook_deliveries d JOIN sales s ON s.number = d.sale
			WHERE d.attempts > 0 AND d.sale >= ? AND (d.sale > ? OR d.seq > ?) ORDER BY d.sale, d.seq LIMIT ?`,
			[]any{int64(after.Sale), int64(after.Sale), after.Seq, limit}, func(rows *sql.Rows) error {
				var f FailingDelivery
				err := rows.Scan(&f.Event.Sale, &f.Event.Seq, &f.Sale, &f.Stage, (*int64)(&f.DueAt), &f.Attempts, (*int64)(&f.FailingSince), &f.LastError)
				failing = append(failing, f)
				return err
			}); err != nil {
			return err
		}
		failing, err = withTheirEvents(ctx, tx, failing)
		return err
	})
	return failing, err
}

// withTheirEvents leaves out a delivery whose event is gone.
func withTheirEvents(ctx context.Context, tx *sql.Tx, failing []FailingDelivery) (whole []FailingDelivery, err error) {
	// Deliveries fail in stretches, so one read serves many.
	const stretch = 64
	var events []sale.Event
	for i, f := range failing {
		isIts := func(e sale.Event) bool { return e.Seq == f.Event.Seq }
		if i == 0 || f.Event.Sale != failing[i-1].Event.Sale || !slices.ContainsFunc(events, isIts) {
			if events, err = readEvents(ctx, tx, &sale.Sale{Number: f.Event.Sale}, f.Event.Seq, f.Event.Seq+stretch-1); err != nil {
				return nil, err
			}
		}
		if at := slices.IndexFunc(events, isIts); at >= 0 {
			f.Event.Mark, f.Type, f.Order = events[at].Mark, events[at].Type, events[at].Order.ID
			whole = append(whole, f)
		}
	}
	return whole, nil
}

// ReplayEvent makes one event due at once, whether or not it was delivered. It returns ErrLostCursor if there is no such event.
func (l *Ledger) ReplayEvent(ctx context.Context, event EventKey) error {
	if _, err := l.prepareReplay(ctx, event); err != nil {
		return err
	}
	return l.withWebhookCursor(ctx, event.Sale, func(ctx context.Context, tx *sql.Tx, _ int64) error {
		return l.storeDeliveries(ctx, tx, event.Sale, 0, []Delivery{{Seq: event.Seq, Through: event.Seq, Stage: Waiting}})
	})
}

// ReplayAfter has all of a sale's events after the given one sent again, and counts them.
// A key without a mark is taken on trust.
func (l *Ledger) ReplayAfter(ctx context.Context, after EventKey) (events int64, err error) {
	last, err := l.prepareReplay(ctx, after)
	if err != nil {
		return 0, err
	}
	return last - after.Seq, l.withWebhookCursor(ctx, after.Sale, func(ctx context.Context, tx *sql.Tx, cursor int64) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM webhook_deliveries WHERE sale = ? AND seq > ? AND through <= ?`, int64(after.Sale), after.Seq, cursor); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE webhook_cursors SET seq = ? WHERE sale = ?`, min(cursor, after.Seq), int64(after.Sale))
		return err
	})
}

// prepareReplay checks that the key is in the log of a real sale, and that the sale has a cursor. It returns the log's end.
func (l *Ledger) prepareReplay(ctx context.Context, key EventKey) (last int64, err error) {
	var h head
	lost := true
	if err := l.Report(ctx, func(tx *sql.Tx) error {
		heads, err := readHeads(ctx, tx, `number = ? AND seq >= ?`, int64(key.Sale), key.Seq)
		if err != nil || len(heads) == 0 {
			return err
		}
		h = heads[0]
		s, err := readSale(ctx, tx, key.Sale)
		if lost = s.Rehearsal; err == nil && !lost && key.Mark != 0 {
			_, lost, err = readEventsAfter(ctx, tx, &s, key.Cursor, 0)
		}
		return err
	}); err != nil {
		return 0, err
	}
	if lost {
		return 0, ErrLostCursor
	}
	return h.cursor.Seq, l.addWebhookCursor(ctx, key.Sale, 0)
}

// ReplayFailed gives every failed event another day of tries, and counts them.
func (l *Ledger) ReplayFailed(ctx context.Context) (events int64, err error) {
	numbers, err := l.SalesWithDueDeliveries(ctx, Failed)
	for i := 0; i < len(numbers) && err == nil; {
		var failed []Delivery
		err = l.withWebhookCursor(ctx, numbers[i], func(ctx context.Context, tx *sql.Tx, _ int64) (err error) {
			if failed, err = readDeliveries(ctx, tx, `stage = 'failed' AND sale = ? LIMIT ?`, int64(numbers[i]), MaxLeasedEvents); err != nil {
				return err
			}
			for j := range failed {
				failed[j].Stage, failed[j].FailingSince = Retrying, 0
			}
			return l.storeDeliveries(ctx, tx, numbers[i], 0, failed)
		})
		if events += int64(len(failed)); len(failed) < MaxLeasedEvents {
			i++
		}
	}
	return events, err
}
