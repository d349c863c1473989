"""Every constant of the detectors, with its reason. `docs/alerts.md` explains the methods.

Evidence is a log likelihood ratio. Where a value is called tuned, it was set on the drill in
`tests/benchmarks/`, or on its real workloads, which must be run again after a change.
"""

from math import log

from monitor.core.clock import DAY, HOUR, MINUTE

# --- Against a baseline: the test

# Evidence for a breach. Tuned: e^8 keeps false tickets under one a month.
ALARM = 8.0
# Evidence of recovery that ends a breach. It is lower, since ending late costs more than ending
# early.
CALM = 5.0
# From here it is worth paying for more probes or verdicts.
SUSPICION = 2.0
# The test weighs no change against this many times the threshold. Aimed at the threshold itself, it
# would lean toward an alarm from half of it, where a healthy service can stay for a day.
AIM = 1.4
# One odd hour is ordinary, so an alarm takes two.
MAX_EVIDENCE_IN_AN_HOUR = 0.6 * ALARM
# Unless the change is this many times the threshold...
GLARING_CHANGE = 3.0
# ...and this many standard errors...
GLARING_Z = 6.0
# ...and, for a share, rests on this many independent outcomes.
MIN_OUTCOMES_TO_GLARE = 20
# An hour this many standard errors out gives full evidence, however correlated hours usually are.
OUTLYING_Z = 4.0
# So does an hour in which this share of this many calls is bad, as when a cache stops working.
TOTAL_SHARE, MIN_OUTCOMES_TO_BE_TOTAL = 0.99, 50
# However sure a screen is, this much must come from the judge's verdicts.
MIN_OWN_EVIDENCE = 2.5
# Drift from the pinned level is a larger change that lasts. Anything quicker is the rolling test's.
DRIFT_SIZE = 4 / 3
# A whole daily cycle, so that a busy afternoon is not drift.
MIN_DRIFT_S = DAY
# Suspect hours wait outside the baseline for up to a long weekend.
MAX_HOURS_HELD_BACK = 72
# A reported value is of at most the past day.
RECENT_HOURS = 24
# Intervals are 95%.
Z_95 = 1.96
# Time for late spans and verdicts, before an hour is tested for good.
HOUR_CLOSES_AFTER_S = 10 * MINUTE
# With no data for a day, a signal is no longer `ok`.
STALE_AFTER_S = DAY
# A task class that has been gone for a month has been removed.
FORGOTTEN_AFTER_S = 30 * DAY
# A share learnt as this high cannot rise by a threshold, so its usual value is taken afresh.
SATURATED_SHARE = 0.85

# --- Blips and relapses

# A page waits for calls from after a blip would have ended: two minutes, and time to be counted.
BLIP_S = 3 * MINUTE
# A slow call is counted when it ends, so its time is waited for too, up to this.
MAX_BLIP_TAIL_S = 10 * MINUTE
# Those calls are looked at again and again, so it takes more than the usual two standard errors.
LASTING_Z = 3.0
# Past this part of an hour, two minutes cannot make the whole of it look bad.
BLIP_DILUTED = 0.5
# A breach that comes back within a week is the same condition...
RELAPSE_WITHIN_S = 7 * DAY
# ...and takes this many times the evidence to end. That is minutes more on a busy service, and
# days on a sparse and noisy one, which is the kind that flaps.
RELAPSE_FACTOR = 3.0
MAX_RELAPSE_FACTOR = 9.0

# --- Latency at equal work

# A size's level predicts the tail once it is known to this standard error.
MAX_ERROR_OF_A_SIZE = 0.2
# That prediction knows nothing of outliers, so it may be out by this share of the calls.
TAIL_UNSURE_SHARE = 0.015
# The variance of the logarithm of a time is at least that of the sketches' own bins.
MIN_SPREAD = 1e-4
# A slow model that serves less of a class than this is a ticket.
MIN_SHARE_TO_PAGE = 0.25
# After an upgrade, the baselines that exist decide until the new ones have had their day.
HANDOVER_S = DAY + 2 * HOUR

# --- Workload

# A habit is of a week, so that it holds a weekend.
HABIT_HOURS = 7 * 24
# An hour's median of fewer tasks is only noise.
MIN_HABIT_CALLS = 3
# The hours with calls, and the hours that they span, that make a habit. Three days outvote one.
MIN_HABIT_HOURS, MIN_HABIT_SPAN = 12, 72
# The busiest task classes of each hour are kept, which bounds the state.
MAX_HABIT_CLASSES = 8
# A rise has lasted if it holds over more than a weekend. Most shifts of workload end in two days.
LASTED_HOURS, MIN_LASTED_SPAN = 60, 36
# Of those hours, the share that must be high. Workloads have the odd cheap hour.
LASTED_SHARE = 0.9
# The usual hours in a row that end it. One part of the day is not enough.
LASTED_ENDS_HOURS = 12
# A rise came with a release if this many hours after it are all high. Two are too often by chance.
HOURS_AFTER_RELEASE = 3
# A rollback shows as quickly.
RELEASE_ENDS_HOURS = 3
# A nightly job shows a release only after a few nights.
RELEASE_BLAMED_HOURS = 4 * 24
# A service may deploy every hour, and each release is tested by itself.
MAX_RELEASES = 6
# The model of a weekly batch is not new each week.
VALUE_KNOWN_HOURS = 8 * 24
# Before this, an hour is mostly the one before it, or a single job.
MIN_PART_OF_AN_HOUR_S = 20 * MINUTE
# The quantile that stands for the shortest prompts. The very shortest may be a health check.
SHORTEST_PROMPTS = 0.02
# A cache read, a cache write and an output token, in fresh input tokens, as most providers charge.
TYPICAL_PRICES = (0.1, 1.25, 5.0)
# A shift that notifies nobody is the new normal once it has had time to count as lasting.
SHIFT_ACCEPTED_AFTER_S = 8 * DAY
# Any breach of cost has lasted once it holds a whole weekly cycle. That takes in slow creep, and
# the p95, which one heavy customer can raise for days.
SURELY_LASTED_S = 7 * DAY

# --- Against a baseline: what is normal

# It must have seen each hour of the day...
MIN_HISTORY_S = DAY
# ...and enough calls to know their spread.
MIN_OBSERVATIONS = 20
# Fading at this rate gives the same precision as a plain week.
LEVEL_FADES_S = 4 * DAY
# A variance needs more data than a mean does.
NOISE_FADES_S = 14 * DAY
# Four weekends, for the weekend's term.
CYCLE_FADES_S = 28 * DAY
# The pinned level holds a whole weekly cycle.
PIN_AFTER_S = 7 * DAY
# A share that has always been zero is not therefore impossible.
MIN_SHARE = 0.0005
# However many calls an hour has, its true level wanders by this much of the threshold. Tuned.
WANDER = 0.25
# How large a cycle is expected to be before it is seen, in thresholds. Tuned.
CYCLE_PRIOR = 0.5
# A spec's `dispersion` counts as this many hours, so that a few calm ones do not set the noise.
NOISE_PRIOR_HOURS = 8.0
# Between one hour and the next. Nearer to 1, no run of hours could ever raise an alarm.
MAX_CORRELATION = 0.8
# The mean of fewer values is clipped, since one slow call would move it.
MIN_UNCLIPPED_COUNT = 10

# --- Against a fixed limit

# The least error rate that pages. Lower ones are for the burn alerts.
BAD_ERROR_RATE = 0.15
# Five minutes of errors, at `MAX_EVIDENCE_IN_A_BLOCK`.
ERRORS_ALARM = 15.0
# The least share of calls over their latency budget that pages.
BAD_SLOW_RATE = 0.3
# Tuned, for no false page.
SLOW_ALARM = 13.0
# A healthy provider's cache misses the odd read...
GOOD_MISS_RATE = 0.1
# ...and a broken prefix misses nearly all.
BAD_MISS_RATE = 0.8
# Five misses in a row.
MISSES_ALARM = 9.0
# Points under the grounding objective. A smaller shortfall takes days of verdicts to show.
BAD_CLAIMS_EXCESS = 0.07
# Lower than for errors, since it is a ticket.
CLAIMS_ALARM = 10.0
# An answer's claims fail together, so they say less than their number suggests.
CLAIMS_DISPERSION = 4.0
# A judge errs this often, even if the objective is 100%.
MIN_UNSUPPORTED_RATE = 0.005
# With a stricter objective, one or two errors would be a whole alarm's evidence.
MAX_BAD_TO_GOOD = 15.0
# Leaves room for a worse rate, however lax the objective.
MAX_GOOD_RATE = 0.8
# Failures come in bursts, so one minute can give only so much evidence.
MAX_EVIDENCE_IN_A_BLOCK = 3.0
# One failed probe is enough to send another.
LIMIT_SUSPICION = 1.5
# Three minutes of successes end a breach.
LIMIT_CALM = 8.0
# Recovery is tested against the incident's own rate, but one success must not end an outage.
MAX_INCIDENT_RATE = 0.7
# The reported rate is kept in buckets this long, which bounds the state.
RATE_BUCKET_S = 10 * MINUTE
# With fewer in the past hour, the reported rate looks further back.
MIN_CALLS_TO_REPORT = 100
# An outage is at least this many probes that all fail...
MIN_OUTAGE_ERRORS = 3
# ...for longer than a blip.
MIN_OUTAGE_S = MINUTE
# Live tasks that all fail are an outage once that has outlasted a blip of two minutes...
MIN_LIVE_OUTAGE_S = 2 * MINUTE + 5
# ...and is more than one user's retries.
MIN_LIVE_OUTAGE_ERRORS = 20
# A probe that waited longer, for a batch of verdicts, says nothing of now.
MAX_PROBE_AGE_S = 10 * MINUTE

# The good rate, the bad rate and the alarm for one model's calls. Its alarm takes a minute longer
# than availability's, so that an outage's page comes first and holds this ticket back.
MODEL_ERRORS = (0.02, 0.15, 18.0)
# The same for a tool or a retrieval. Healthy ones often fail, as a search for a missing file does.
MOSTLY_FAILING = (0.3, 0.8, 9.0)
# Once such a rate has been accepted, one this much higher soon breaches again.
EXCESS_OVER_ACCEPTED = 0.25
# A part reports its rate from this many buckets, since a service can have a hundred tools.
MAX_PART_BUCKETS = 12
# With fewer tasks of several steps, a task's duration is that of its call.
MIN_MULTI_STEP_SHARE = 0.1

# --- Suites

# A probe is in the tail at twice its own case's usual time.
SLOW_PROBE = log(2)
# Of a suite's cases. A few may have errored.
WHOLE_ROUND = 0.9
# A suite that runs less often cannot show a daily cycle.
MAX_CYCLIC_PERIOD_S = 3 * HOUR
# Long enough for two more rounds, before a spoilt one is blindness.
RETRY_ROUNDS_FOR_S = 50 * MINUTE

# --- Screens

# Of one call's prediction, squared, against their mean. Tuned.
SCREEN_SPREAD = 1.0
# In an hour, for its mean prediction to mean anything.
MIN_SCREENED_CALLS = 10
# Times the logarithm of the number of services: the evidence at which a screen is heard. Tuned.
SCREEN_CAUTION = 1.3

# --- Blindness

# A deploy can pause a busy service for this long.
MIN_SILENCE_S = 15 * MINUTE
# Until three days have shown its pauses.
SILENCE_WHILE_NEW_S = 2 * HOUR
# On its first day it may be a nightly job, or an office that has closed.
SILENCE_ON_FIRST_DAY_S = DAY + 2 * HOUR
# Pauses have a heavy tail: real clients pass twice their longest every few weeks. Tuned.
SILENCE_TIMES_USUAL = 4
# A weekly job that is this late has been missed.
MAX_LATENESS_S = 2 * DAY
# One long pause may have been an outage. It is a habit for this many times its length, which
# carries a day off to the next week, and at least for a few days.
PAUSE_KEPT_TIMES, MIN_PAUSE_KEPT_S = 8, 4 * DAY
# Two weekends.
DAYS_OF_HABIT = 15
# Calls in a row with nothing to measure. Fewer happen by chance.
MIN_STREAK = 50
# Before this many, it is not known that there should be any.
MIN_MEASURED = 20
# Runs have a heavy tail, as pauses do.
STREAK_TIMES_USUAL = 3
# After a week, the application has changed on purpose.
STREAK_ACCEPTED_AFTER_S = 7 * DAY
# A judged rate is of the past day, which is what the budget is paced over.
JUDGED_HOURS = 24
# A call waits this long for the judge before it expires.
JUDGE_STALL_HOURS = 3
# Calls that were chosen and got no verdict, before the judge is blamed.
MIN_MISSING_VERDICTS = 5
# A handful of cut or oversized calls is ordinary.
MIN_UNSCORED_CALLS = 20
# Under this, the rate says nothing of most calls...
MIN_SCORED_SHARE = 0.5
# ...and it must pass this to count again, so that it does not flap.
RECOVERED_SCORED_SHARE = 0.6
# In each period, for an interval narrow enough to show drift.
MIN_DRIFT_REVIEWS = 20
