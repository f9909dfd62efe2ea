package env

// newBallast returns memory that is never touched, and so never resident. The garbage collector counts it,
// and would otherwise run every few steps on a small rig's heap, and take a sixth of a large one's time.
//
// It comes in pieces, because the runtime clears all of one that overlaps memory which was used before.
func newBallast(sims int) [][]byte {
	const pieceSize, simsPerPiece = 32 << 20, 100
	pieces := make([][]byte, 1+sims/simsPerPiece)
	for i := range pieces {
		pieces[i] = make([]byte, pieceSize)
	}
	return pieces
}
