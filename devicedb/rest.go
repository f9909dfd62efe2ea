package devicedb

import (
	"context"
	"crypto/md5"
	"encoding/hex"
	"time"
)

// Without a log there is no header to guard a copy. Instead the main file is read twice, the second
// time as a hash, and the log and the journal are read in between. If both readings agree, the
// files were all as read at that moment.

// askAtRest follows a listing. Once the stamp has settled, it stands in for the hash.
func (r *replica) askAtRest(s *script) {
	r.askHeader(s, stepGuard)
	s.read(stepJournal, r.files.journal, firstBytes(journalHeaderSize))
	if !r.main.settled {
		s.hashWhole(stepMainID, r.files.main)
	}
	s.list(stepRelist)
}

// proveAtRest ends a copy of a database that had no log.
func (r *replica) proveAtRest(ctx context.Context) (image, error) {
	s := r.script()
	r.askAtRest(s)
	sent := time.Now()
	rep, err := r.run(ctx, s)
	if err != nil {
		return image{}, err
	}
	return r.finishAtRest(ctx, rep, sent)
}

func (r *replica) finishAtRest(ctx context.Context, rep reply, sent time.Time) (image, error) {
	if err := r.checkAtRest(rep); err != nil {
		return image{}, err
	}
	journal, err := rep.data(stepJournal, r.files.journal)
	if err != nil {
		return image{}, err
	}
	if journalLive(journal) {
		return r.undoUnfinished(ctx)
	}
	r.main.confirm(sent)
	r.state = resting
	return r.image, nil
}

// checkAtRest makes sure that there was still no log, and that the main file was still the image afterwards.
func (r *replica) checkAtRest(rep reply) error {
	listed, err := rep.listing(stepRelist, r.files)
	if err != nil {
		return err
	}
	guard, err := rep.part(stepGuard, r.files.log, firstBytes(logHeaderSize), listed.log.size)
	if _, hasLog := parseLogHeader(guard); hasLog {
		return moved("a log was begun while the database was read")
	}
	if err != nil {
		return err
	}
	if listed.main != r.main.stamp {
		return mainMoved
	}
	if !r.main.settled {
		sum, err := rep.digest(stepMainID, r.files.main)
		if err != nil {
			return err
		}
		if sum != r.image.md5(0, len(r.image.pages)) {
			return mainMoved
		}
	}
	r.listed = listed.text
	return nil
}

// undoUnfinished returns the last committed state while a transaction is open, or after the app
// died in one. The journal, too, is read twice.
func (r *replica) undoUnfinished(ctx context.Context) (image, error) {
	r.main.settled = false
	s := r.script()
	r.askHeader(s, stepGuard)
	s.read(stepJournal, r.files.journal, span{maxPageSize, 0, MaxSize/maxPageSize + 1})
	s.hashWhole(stepJournalID, r.files.journal)
	s.hashWhole(stepMainID, r.files.main)
	s.list(stepRelist)
	rep, err := r.run(ctx, s)
	if err != nil {
		return image{}, err
	}
	if err := r.checkAtRest(rep); err != nil {
		return image{}, err
	}
	journal := rep.sections[stepJournal].data
	if err := checkSize("its -journal file", int64(len(journal))); err != nil {
		return image{}, err
	}
	want := md5.Sum(journal)
	if sum, err := rep.digest(stepJournalID, r.files.journal); err != nil || sum != hex.EncodeToString(want[:]) {
		return image{}, moved("the journal changed while it was read")
	}
	r.state = resting
	r.copies++ // The result is no descendant of the image.
	return rollBack(r.image, journal)
}
