package buyerapi

import (
	"github.com/valyala/fasthttp"

	"seckill/internal/ledger"
	"seckill/internal/limit"
	"seckill/internal/problem"
	"seckill/internal/room"
	"seckill/internal/sale"
)

// laneOpen reports whether the allow list may still take units.
func laneOpen(s *sale.Sale) bool {
	return s.MaxAllowListUnits == 0 || s.AllowListUnits < s.MaxAllowListUnits
}

// skipLine answers those who need no place, or can no longer have one.
func (s *Server) skipLine(ctx *fasthttp.RequestCtx, c caller, v *ledger.View) (answered bool, err error) {
	current := v.Sale()
	switch {
	case !v.Live():
		return true, problem.For(sale.HasEnded)
	case current.Guarded() && (!c.allowListed || !laneOpen(current)):
		return false, nil
	}
	place := room.Place{State: room.Waiting, Position: 1}
	if now := s.Ledger.Now(); now >= current.StartsAt {
		place = room.Place{State: room.Admitted, TurnEndsAt: now.Add(room.TurnOf(current))}
	} else if err := s.enterDraw(c, v); err != nil {
		return true, err
	}
	return true, s.replyPlace(ctx, v, placeReply{buyer: c.ID, Place: place, skipped: true})
}

// enterDraw keeps a place behind a lane that may run out. A look enters too, since a buyer who is told
// that they are waiting has no reason to join. One whom the line refuses still has the lane.
func (s *Server) enterDraw(c caller, v *ledger.View) error {
	if current := v.Sale(); current.Queue == nil || current.MaxAllowListUnits == 0 {
		return nil
	}
	_, _, err := s.Rooms.Of(v).Join(c.ID, limit.Network(c.address), room.Attempt{Excused: true})
	return err
}
