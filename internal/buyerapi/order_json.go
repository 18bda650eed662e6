package buyerapi

import (
	"strconv"
	"time"

	"github.com/segmentio/encoding/json"

	"seckill/internal/sale"
)

// appendOrder is written out by hand because every winner of a rush is answered with it. Its test holds it against encoding/json.
func appendOrder(to []byte, o *sale.Order) []byte {
	to = appendText(to, `{"id":`, o.ID)
	to = appendText(to, `,"sale":`, o.Sale)
	to = appendText(to, `,"buyer":`, o.Buyer)
	to = appendText(to, `,"sku":`, o.SKU)
	to = strconv.AppendInt(append(to, `,"quantity":`...), o.Quantity, 10)
	to = strconv.AppendInt(append(to, `,"amount":`...), o.Amount, 10)
	to = appendText(to, `,"currency":`, o.Currency)
	to = appendText(to, `,"state":`, o.State.Shown())
	if o.Reason != "" {
		to = appendText(to, `,"reason":`, o.Reason)
	}
	to = appendInstant(to, `,"created_at":`, o.CreatedAt)
	return append(appendInstant(to, `,"expires_at":`, o.ExpiresAt), '}')
}

func appendText[Text ~string](to []byte, name string, text Text) []byte {
	return json.AppendEscape(append(to, name...), string(text), json.EscapeHTML)
}

func appendInstant(to []byte, name string, at sale.Instant) []byte {
	if to = append(to, name...); at == 0 {
		return append(to, "null"...)
	}
	return append(at.Time().AppendFormat(append(to, '"'), time.RFC3339Nano), '"')
}
