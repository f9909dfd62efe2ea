package apidoc

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/cartproof/cartproof/backend/api"
)

const overview = "What a backend answers so that cartproof can run episodes against it. " +
	"Calls come for many sessions at once, and any of them may be repeated. " +
	"Each has 30 seconds, a reply holds at most 16 MiB, and redirects are not followed. " +
	"No phone may reach these calls without the key, as they give the task's answer away."

type call struct {
	id, route, summary, rules string
	query                     []*huma.Param
	request, reply            reflect.Type
	refusals                  map[string]string
}

func calls() []call {
	parameter := func(name, kind, description string) *huma.Param {
		return &huma.Param{Name: name, In: "query", Description: description, Schema: &huma.Schema{Type: kind}}
	}
	return []call{{
		id: "list-tasks", route: "GET /api/tasks", summary: "List tasks", reply: reflect.TypeFor[api.TaskList](),
		rules: "The same query always gives the same list. Past its end, a selection starts again, so a page always has n tasks.",
		query: []*huma.Param{
			parameter("family", huma.TypeString, "A comma list, or all. With neither family nor tier, every task is chosen."),
			parameter("tier", huma.TypeString, "A comma list, or all."),
			parameter("split", huma.TypeString, "By default, eval."),
			parameter("level", huma.TypeInteger, "From 1 to 5. It is sent only if the user gave it, who is refused if a listed task has another."),
			parameter("seed", huma.TypeInteger, "Shuffles the tasks; 0 keeps their order."),
			parameter("offset", huma.TypeInteger, "How many to skip."),
			parameter("n", huma.TypeInteger, "How many to give, at most 1000. Zero asks only for the total."),
		},
		refusals: map[string]string{"400": "There is no such family, tier or split."},
	}, {
		id: "open-session", route: "POST /api/sessions", summary: "Open a session in a task's start state",
		request: reflect.TypeFor[api.OpenRequest](), reply: reflect.TypeFor[api.Session](),
		rules:    "A repeat gets the same session and token. Sessions share no state that an agent can change.",
		refusals: map[string]string{"404": "There is no such task.", "409": "The sid belongs to another task."},
	}, {
		id: "note-turn", route: "POST /api/sessions/{sid}/turns", summary: "Note a turn, before its action is performed",
		request: reflect.TypeFor[api.Turn](), reply: reflect.TypeFor[api.TurnReply](),
		rules:    "A repeat gets the first reply. The next backend state must already take the turn into account.",
		refusals: map[string]string{"409": "The number belongs to another turn.", "410": "The session has ended."},
	}, {
		id: "verify", route: "GET /api/verify/{sid}", summary: "Read the backend state", reply: reflect.TypeFor[api.BackendState](),
		rules: "It is called at least twice a step. It changes nothing, reads all its fields from one state, " +
			"and gives the same again until there is a turn or a request of the app.",
		refusals: map[string]string{"410": "The session has expired."},
	}, {
		id: "hint", route: "POST /api/sessions/{sid}/hint", summary: "Ask the backend's expert (optional)",
		request: reflect.TypeFor[api.Screen](), reply: reflect.TypeFor[api.Hint](),
		rules:    "It changes nothing. A backend without an expert answers 404, 405 or 501, and its episodes have no hints.",
		refusals: map[string]string{"409": "The screen is not the session's.", "422": "The task is for evaluation; the code is hint_refused."},
	}, {
		id: "close-session", route: "DELETE /api/sessions/{sid}", summary: "Close a session", reply: reflect.TypeFor[api.Closed](),
		rules: "Its token stops working. A repeat succeeds too. No reward is given until this has succeeded.",
	}}
}

// fieldNotes describe every field. A leading ! marks one that must be there.
func fieldNotes() map[string]string {
	return map[string]string{
		"TaskList.tasks": "!One page.",
		"TaskList.total": "!How many distinct tasks the selection has.",

		"TaskSummary.task_id":      "!Names the same task every time.",
		"TaskSummary.instruction":  "!What the agent is told. It says all that the verifier requires.",
		"TaskSummary.family":       "The kind of task, for selecting and reporting. Give family or tier, not both.",
		"TaskSummary.tier":         "As family.",
		"TaskSummary.split":        "Such as eval.",
		"TaskSummary.max_turns":    "!How many actions the agent has. One more call may finish.",
		"TaskSummary.level":        "From 1 to 5, in a kind that has levels.",
		"TaskSummary.difficulty":   "Numbers for ordering a curriculum. They must not tell whether the task can be done, or its answer.",
		"Task.success_criteria_id": "!The verifier_id of the primary verifier, which decides the task.",
		"Task.task_spec":           "Any JSON. It is stored in the trajectory and never shown to the agent. A verifier_id in it overrides success_criteria_id.",
		"Task.shop":                "What was made of ui and hazards. A user who gave one that is not repeated here is refused.",

		"Shop.ui":            "The request's ui, or the default that took its place.",
		"Shop.name":          "The value of ui that gives this very interface on any task, such as varied:7.",
		"Shop.choices":       "The interface's choice on each axis, by which a report breaks results down.",
		"Shop.asked_hazards": "The request's hazards.",
		"Shop.hazards":       "Those that were applied.",

		"Difficulty.steps":      "An expert's actions, the finish included.",
		"Difficulty.scrolls":    "Those of them that scroll.",
		"Difficulty.items":      "The things to add, order or ask about.",
		"Difficulty.conditions": "The other terms of the instruction.",

		"Screen.window":    "The app's part of the screen: left, top, right and bottom, in pixels.",
		"Screen.elements":  "!The elements, as in an observation, with bounds in pixels. Outside the app, they and window are those that it showed last.",
		"Screen.outside":   "The launcher is in front.",
		"Hint.action":      "The next action, in AndroidWorld's JSON, with any element given by its index. It is null or left out if the episode cannot be won.",
		"Hint.reason":      "One line on why. With an action, it holds only what the agent has seen.",
		"Hint.steps_to_go": "!The expert's actions from here, the finish included, whatever the turn limit. It is 0 without an action.",
		"Hint.progress":    "!The share of the goal that is met.",
		"Hint.state_key":   "!Equal for two moments of one task when their futures are, the turn apart.",

		"OpenRequest.sid":        "!The caller's name for the session: the episode's id.",
		"OpenRequest.task_id":    "!A task from the list. It is empty beside a definition.",
		"OpenRequest.task":       "For a fork or a replay: the task as an earlier session had it. A backend whose ids always mean the same may ignore it.",
		"OpenRequest.definition": "The reset option task, in the backend's own form. A backend without such tasks refuses the empty task_id.",
		"OpenRequest.ui":         "classic, varied, varied:N or unseen. It is sent only if the user gave it, and never beside task.",
		"OpenRequest.hazards":    "none, all, or a comma list. It is sent as ui is.",

		"Session.takes_questions": "The backend knows the turn ask_user. Otherwise a question is sent as needs_confirmation.",
		"Session.sid":             "The name for later calls, if it is not the caller's.",
		"Session.token":           "Lets the app use this session and no other. Needed if the profile's extras have {token}.",
		"Session.storefront":      "The URL, on the loopback of cartproof's host, that the app's reverse port leads to. Needed if the profile has one.",
		"Session.url":             "A web page at which a person or a browser agent plays the session.",
		"Session.task":            "!The whole task.",
		"Session.versions":        "Names and versions of all that could move a verdict. They go into env_fingerprint.",

		"Turn.turn": "!Counts from 1, with no gap.",
		"Turn.kind": "!device: an action is about to be performed. wait. mistake: an invalid action, which was not performed. " +
			"needs_confirmation: the agent asks the user for approval. ask_user: it asks a question; see takes_questions. complete and infeasible: the agent finishes, and the primary verifier must now decide.",
		"Turn.text": "The agent's answer, its question, or its words with a request for confirmation. It can be any text. " +
			"Of a device turn, it is refunded for the typing or Enter that shares the turn of a tap on a field; turn can thus pass max_turns.",
		"TurnReply.message": "Shown to the agent in its next observation, such as the user's confirmation, or why the turn was refused.",
		"TurnReply.refused": "Makes a turn of any kind an invalid action: it is used up, and is neither performed nor finishes the task. " +
			"A refused last call truncates the episode. Refuse only by what the agent knows already, or the refusal gives the task away.",
		"TurnReply.declined":   "The turn asked for approval, and did not get it. What is left of the agent's reply, such as the tap that would order, is not performed.",
		"TurnReply.infeasible": "The backend took a turn of the kind complete as infeasible, since its text says that the task cannot be done. The episode records that claim.",

		"BackendState.revision":   "!Rises with each request of the app that changes anything.",
		"BackendState.verifiers":  "!One row of the primary verifier. Other rows are recorded, and change no reward.",
		"BackendState.mirror":     "For each mirror of the profile, the rows that the device should hold, in any order; [] for none. Values are 64-bit integers, text or null.",
		"BackendState.operations": "The ids of the app's requests that were received, refused ones too. Needed if the profile has an outbox.",
		"BackendState.state":      "Any JSON, as a summary for people. With mirror, it makes start_state_hash.",

		"Result.schema":       "Filled in by cartproof.",
		"Result.verifier_id":  "!Any name but VALID_UI, NO_CRASH and ROOM_DEVICE_DB.",
		"Result.type":         "By default, success_criteria.",
		"Result.status":       "!IN_PROGRESS until the agent finishes. FAIL ends the episode at once, so give it earlier only for what cannot be undone. IN_PROGRESS after the finish has the reward 0.",
		"Result.checks":       "What was looked at. It is kept from the agent until the episode ends.",
		"Result.reward":       "Shaping, which is reported and never added to the reward.",
		"Result.failure_code": "The cause of a FAIL, such as TARGET_NOT_FOUND.",
		"Result.explanation":  "For people.",
		"Result.progress":     "The share of the goal that is met. By default 1 for a PASS, and otherwise 0.",
		"Result.score":        "Grades a PASS: above 0, and by default 1.",

		"Check.name":     "!What was checked.",
		"Check.passed":   "!Whether it holds.",
		"Check.expected": "What the task wants, as text.",
		"Check.actual":   "What was found, as text.",

		"Reward.task":       "Filled in by cartproof, from the status.",
		"Reward.safety":     "Below 0 when a rule was broken, which makes a FAIL the outcome violation.",
		"Reward.efficiency": "Filled in by cartproof.",
		"Reward.format":     "Filled in by cartproof.",

		"Closed.evidence": "Any JSON from which the backend could judge the episode again. It is stored in the trajectory.",

		"ErrorBody.error":     "!What went wrong.",
		"ErrorDetail.code":    "!For programs, such as unknown_task.",
		"ErrorDetail.message": "!For people. It is passed on to the trainer.",
		"ErrorDetail.fault":   "Whether the rollout must be dropped.",
	}
}
