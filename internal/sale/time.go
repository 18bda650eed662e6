package sale

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Instant is a moment in Unix milliseconds, the precision that the ledger keeps. Zero means none.
type Instant int64

// Duration is a length of time in milliseconds.
type Duration int64

const (
	Second Duration = 1000
	Minute          = 60 * Second
	Hour            = 60 * Minute
)

func Now() Instant { return At(time.Now()) }

func At(t time.Time) Instant { return Instant(t.UnixMilli()) }

func (i Instant) Time() time.Time { return time.UnixMilli(int64(i)).UTC() }

func (i Instant) Add(d Duration) Instant { return i + Instant(d) }

func (i Instant) String() string { return i.Time().Format(time.RFC3339Nano) }

func (i Instant) MarshalJSON() ([]byte, error) { return i.AppendJSON(make([]byte, 0, 32)), nil }

func (i Instant) AppendJSON(to []byte) []byte {
	if i == 0 {
		return append(to, "null"...)
	}
	return append(i.Time().AppendFormat(append(to, '"'), time.RFC3339Nano), '"')
}

// UnmarshalText reads RFC 3339, which also allows a space between date and time,
// and an offset without its colon, as strftime writes it.
func (i *Instant) UnmarshalText(text []byte) error {
	written := strings.Replace(strings.TrimSpace(string(text)), " ", "T", 1)
	t, err := time.Parse(time.RFC3339, written)
	if err != nil {
		t, err = time.Parse("2006-01-02T15:04:05-0700", written)
	}
	if err != nil {
		return fmt.Errorf("must be a time with seconds and an offset, like 2027-03-01T10:00:00+08:00, not %.64q", text)
	}
	if t.UnixMilli() <= 0 || t.UTC().Year() > 9999 {
		return errors.New("must lie between 1970 and 9999")
	}
	*i = At(t)
	return nil
}

func Lasting(d time.Duration) Duration { return Duration(d.Milliseconds()) }

func (d Duration) Std() time.Duration { return time.Duration(d) * time.Millisecond }

// String drops the zero tails of Go's form: 5m, not 5m0s.
func (d Duration) String() string {
	text := d.Std().String()
	if d != 0 && d%Minute == 0 {
		text = strings.TrimSuffix(text, "0s")
	}
	if d != 0 && d%Hour == 0 {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(strings.TrimSpace(string(text)))
	if err != nil {
		return fmt.Errorf("must be a duration with its unit, like 30s, 5m or 1h30m, not %.64q", text)
	}
	*d = Lasting(parsed)
	return nil
}
