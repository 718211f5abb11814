package trace

import "github.com/hitstop-go/hitstop/internal/tape"

// EndFrame takes a running game's word that a frame has no more lines. One that had none gets an empty step.
func (im *Importer) EndFrame(frame int64) error {
	s := im.steps
	if im.cut != nil {
		return im.cut
	}
	s.commit()
	if !s.started || s.frame < frame {
		system := tape.StepFrame
		if !s.started {
			s.started, s.first, system = true, frame, tape.StepStart
		}
		s.pipeline().Commit(frame, system, 0)
		s.frame, s.count = frame, 1
	}
	s.pipe.EndFrame()
	return s.pipe.Err()
}

// Pipeline returns what the importer writes to. Its state includes the step that the next line may still add to.
func (im *Importer) Pipeline() *tape.Pipeline { return im.steps.pipeline() }

// Stop ends the last step and returns its frame. Only Abort may follow, after any steps of the caller's own.
func (im *Importer) Stop() int64 {
	im.steps.commit()
	return im.steps.frame
}
