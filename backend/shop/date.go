package shop

import (
	"fmt"
	"time"
)

// Date is a day, counted from 1 January 1970, so that adding n gives the day n days later.
// Zero is no date. In JSON it is "2027-03-14".
type Date int

const secondsInDay = 24 * 60 * 60

// DateOf returns the date of a day of the calendar.
func DateOf(year int, month time.Month, day int) Date {
	return Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsInDay)
}

// Time returns the date's midnight in UTC, for its month and weekday.
func (d Date) Time() time.Time { return time.Unix(int64(d)*secondsInDay, 0).UTC() }

// String returns "2027-03-14".
func (d Date) String() string { return d.Time().Format(time.DateOnly) }

// Short returns a day that is near, as the screens show it: "Sun, Mar 14".
func (d Date) Short() string { return d.Time().Format("Mon, Jan 2") }

// Long returns "March 14, 2027".
func (d Date) Long() string { return d.Time().Format("January 2, 2006") }

// MarshalText writes String.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what String writes.
func (d *Date) UnmarshalText(text []byte) error {
	day, err := time.Parse(time.DateOnly, string(text))
	if err != nil || day.Year() < 2000 || day.Year() > 2199 {
		return fmt.Errorf("%q is not a date from 2000 to 2199 written as year-month-day, such as 2027-03-14", text)
	}
	*d = DateOf(day.Date())
	return nil
}
