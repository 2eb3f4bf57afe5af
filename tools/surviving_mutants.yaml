# The mutants that survive `make mutate`: by part and function, why no test kills them, and the line that each writes.
guard:
  sampling.billing.Billing.charge:
    'Not equivalent: it expects one token at the cache''s price, which is far within the 1% that counts as rounding.':
    - plain = replace(completion, stated_usd=None, cache_read_tokens=1)
    The key only keeps a warning from being given twice, and a model is either free or not.:
    - None,
    - '"XXpriceXX",'
    - '"PRICE",'
    - '"XXoverbilledXX",'
    - '"OVERBILLED",'
    It differs only if two separately computed floats are exactly equal.:
    - 'if by_price and cost >= by_price * ROUNDING:'
    - 'if cost >= (worst := self.worst_usd(call)) * ROUNDING:'
  sampling.cost._forecast:
    Both sides have the same length by construction.:
    - return sum(_expected_usd(prices, *each, length, made) for each in zip(calls, shares, strict=None))
    - return sum(_expected_usd(prices, *each, length, made) for each in zip(calls, shares, ))
    - return sum(_expected_usd(prices, *each, length, made) for each in zip(calls, shares, strict=False))
    Without a cache the two costs are equal.:
    - saved = expected(calls, None) - with_cache if (prices.cache) or True else 0.0
  sampling.cost._expected_usd:
    Only a free model gets here without a limit.:
    - limit = reply_bound(request) or 1
  sampling.cost.worst_lookups_usd:
    A paid model without a limit has been refused already.:
    - limit, first, worst = reply_bound(draw.request) or 1, prompt_bound(draw.request), 0.0
  sampling.cost.billed_usd:
    A 0 has been ruled out already.:
    - 'if completion.stated_usd and 0 <= completion.stated_usd < inf:  # a 0 often stands for "unknown"'
  sampling.guard.prompt_bound:
    None is as false as False.:
    - text = json.dumps([*request.messages, *forced], ensure_ascii=None)
  sampling.guard.reply_bound:
    Adding 0 changes nothing.:
    - return int(max(filter(None, limits))) + sum(one for one in budgets if isinstance(one, int) and one >= 0)
replies:
  replies.json_objects._refuse:
    The message is never shown.:
    - raise ValueError(None)
  replies.json_objects.parse_object:
    None is as false as False.:
    - value = json.loads(text, object_pairs_hook=unique, parse_constant=_refuse, strict=None)
  replies.json_objects._closing:
    Counting downward reaches 0 at the same brace.:
    - 'depth -= {"{": 1, "}": -1}.get(token[0], 0)'
  replies.json_objects._unfenced:
    The second match is empty unless a second fence follows at once.:
    - return _FENCE.sub("", text, count=2).rstrip().removesuffix("```")
  replies.legality._among_options:
    Its caller takes the action from the option.:
    - return Ruling(None, option, off_contract=off_contract or bool(stray))
    None is as false as False.:
    - refusal = f"{json.dumps(action, ensure_ascii=None)} is not one of the legal actions"
  replies.legality.rule_on:
    None is as false as False.:
    - refusal = None
  replies.lines._name_in:
    A name that stands twice fits neither way.:
    - before, found, after = rest.rpartition(name)
    A sum and a difference have the same parity.:
    - return all((marks.count(mark) + name.count(mark)) % 2 == 0 for mark in _EMPHASIS), len(name)
  replies.lookups.Lookups._result:
    None is as false as False.:
    - raise Unanswered(f"there is no result for its lookup {excerpt(json.dumps(call, ensure_ascii=None))}")
  replies.lookups.Lookups.exchange:
    Both sides have the same length by construction.:
    - for call, result in zip(calls, results, strict=None)
    - for call, result in zip(calls, results, )
    - for call, result in zip(calls, results, strict=False)
  replies.message.take_apart:
    None is as false as False.:
    - field = next(filter(None, (_thoughts(message.get(name)) for name in _REASONING_FIELDS)), None)
  replies.naming._trace:
    No JSON key is None.:
    - trace = parsed.get(spec.trace) if (spec.trace) or True else None
  replies.numbers.from_number:
    The default is never reached.:
    - number = int(found["number"]) if found else 1
  replies.numbers._later_choices:
    'Not equivalent: it looks back one character more or less for the word before a number.':
    - 'if last and not _BEFORE_AN_AMOUNT.search(reason, max(last.start() - 41, 0), last.start()):'
    - 'if last and not _BEFORE_AN_AMOUNT.search(reason, max(last.start() - 40, 1), last.start()):'
  replies.numbers._contradiction:
    The default is never reached.:
    - best = max(fits.values(), default=None)
    - best = max(fits.values(), )
    - best = max(fits.values(), default=1)
  replies.reading._rule_on_action:
    Both sides have the same length by construction.:
    - option = next(own for own, other in zip(options, renamed, strict=None) if other is ruling.option)
    - option = next(own for own, other in zip(options, renamed, ) if other is ruling.option)
    - option = next(own for own, other in zip(options, renamed, strict=False) if other is ruling.option)
stats:
  stats.bisection.find_causes:
    The loop always runs once, and sets it.:
    - left, rest, thin = list(hunks), whole, True
    'Not equivalent: it searches on for causes that are too small to be named, which costs samples.':
    - least = LEAST_SHARE * abs(whole.value and 0)
    The default is never reached.:
    - least = LEAST_SHARE * abs(whole.value or 1)
    - 'while len(suspects) < MOST_CAUSES and direction(rest.suite_ci) == sign and abs(rest.value or 1) >= least:'
    - suspects[found] = abs(rest.value or 1) * search.share(found, NOTHING.union(*left))
    - expected = min(suspects.values(), default=abs(whole.value or 1))
    It differs only if two separately computed floats are exactly equal.:
    - 'while len(suspects) < MOST_CAUSES and direction(rest.suite_ci) == sign and abs(rest.value or 0) > least:'
  stats.bisection._judge:
    The default is never reached.:
    - return Cause(edits, effect, (effect.value or 1) / (whole.value or 1))
    - return Cause(edits, effect, (effect.value or 0) / (whole.value or 2))
  stats.bisection._error:
    The default is never reached.:
    - return 0.0 if (interval is None) and False else (interval[1] - interval[0]) / 2 / z_score(LEVEL)
    - return 1.0 if interval is None else (interval[1] - interval[0]) / 2 / z_score(LEVEL)
  stats.bisection._focus:
    Another rounding, of digits that are noise.:
    - gains = np.maximum(np.nan_to_num(sign * (after - before)), 0).round(10)
    'Not equivalent: it may take another of two positions that gained alike.':
    - 'order = np.argsort(-gains, kind=None)[: np.count_nonzero(gains)]'
    - 'order = np.argsort(-gains, )[: np.count_nonzero(gains)]'
    numpy ignores the case of this name.:
    - 'order = np.argsort(-gains, kind="STABLE")[: np.count_nonzero(gains)]'
  stats.bisection._Search._looks:
    The default is never reached.:
    - 'self._drawn |= {mix: max(self._drawn.get(mix, 1), size) for mix in mixes}'
  stats.bisection._Search._best_account:
    It differs only if two separately computed floats are exactly equal.:
    - 'if best - runner_up > MARGIN:'
    Another rounding, of digits that are noise.:
    - return int(np.argmax(fits.round(7)))
  stats.bisection._fits:
    The fit divides the scale away.:
    - 'if whole := combine([(2.0, replace(sums.times(common), matches=None))]):'
    Only the interval for these positions is used, which matches do not change.:
    - 'if whole := combine([(1.0, replace(sums.times(common), ))]):'
  stats.bounds.shortfall:
    Both sides have the same length by construction.:
    - with_more_samples(side, max(total / size, 1)) for side, size in zip(sides, sizes, strict=None)
    - with_more_samples(side, max(total / size, 1)) for side, size in zip(sides, sizes, )
    - with_more_samples(side, max(total / size, 1)) for side, size in zip(sides, sizes, strict=False)
    An array of None marks no cell as shared.:
    - return decided(grown, None if (claim.shared is None) and False else np.tile(claim.shared, copies))
    More positions never decide a gate on each, so this only saves time.:
    - copies = None if (claim.rule.each) and False else _first(by_positions, 2, FURTHEST)
  stats.bounds.settled_means:
    Both sides have the same length by construction.:
    - 'for row, n, variances in zip(settled, sums.n, sums.variances, strict=None):'
    - 'for row, n, variances in zip(settled, sums.n, sums.variances, ):'
    - 'for row, n, variances in zip(settled, sums.n, sums.variances, strict=False):'
  stats.correction.correct:
    Only a judged sample can be checked.:
    - checked, false_yes, false_no = np.array(counts) * (judged >= 0)
    A stratum of no weight adds nothing, and one that is checked has a weight under 1.:
    - '"corrected", errors, inferred, np.array([error * n, n, agreement * n, weight])[:, weight != 1]'
  stats.factorial.mixes:
    There is no combination of that size.:
    - sizes = range(pieces + 2) if pieces <= FULL_UP_TO else (0, 1, pieces - 1, pieces)
  stats.gaffke._margin:
    Another start or one more pass of an iteration that has settled.:
    - low, high = -36.0, 13.0
    - low, high = -35.0, 14.0
    - 'for _ in range(4):'
    It differs only if two separately computed floats are exactly equal.:
    - past = max(int(np.argmax(scores <= z)), 1)
    'Not equivalent: it guards the ends of the search, which no test''s values reach.':
    - past = max(int(np.argmax(scores < z)), 2)
    - return float(furthest * min(margin, shares @ weights * weights.sum()))
  stats.gaffke._tilted:
    It only silences a warning.:
    - 'with np.errstate(divide=None, invalid="ignore"):'
    - 'with np.errstate(divide="ignore", invalid=None):'
    - 'with np.errstate(invalid="ignore"):'
    - 'with np.errstate(divide="ignore", ):'
  stats.intervals.subtract:
    False and 0 are the same origin.:
    - origins = None if shared is None else np.array([np.zeros_like(shared, None), np.where(shared, 0, 1)])
    - origins = None if shared is None else np.array([np.zeros_like(shared, ), np.where(shared, 0, 1)])
  stats.intervals.combine:
    Both sides have the same length by construction.:
    - factors, parts = zip(*terms, strict=None)
    - factors, parts = zip(*terms, )
    - factors, parts = zip(*terms, strict=False)
    numpy takes any negative size for the rest.:
    - cells = np.array([total, n, slack, weights * ~exact / np.maximum(models, 1)]).reshape(4, -2, len(models))
  stats.intervals.value_of:
    It differs only if two separately computed floats are exactly equal.:
    - return 0.0 if abs(value) <= ROUNDING * max(map(abs, parts[0].range)) else value
  stats.intervals.price_bonett:
    That cell's weight is 0.:
    - half = z_score(level) * np.sqrt((weight**2 * variances / np.where(weight != 0, size - 1, 2)).sum(axis=-1))
  stats.intervals._shared_matches:
    Matches of one position each are the same as no matches.:
    - return match if 1 < len(distinct) <= len(match) else None
  stats.intervals._difference:
    It differs only if two separately computed floats are exactly equal.:
    - 'if sum(np.count_nonzero(abs(group) >= least) for group in groups) < FEW_DIFFER:'
  stats.intervals._welch_half_width:
    Both sides have the same length by construction.:
    - freedom = 1 / sum((v / total) ** 2 / (len(group) - 1) for v, group in zip(variances, groups, strict=None))
    - freedom = 1 / sum((v / total) ** 2 / (len(group) - 1) for v, group in zip(variances, groups, ))
    - freedom = 1 / sum((v / total) ** 2 / (len(group) - 1) for v, group in zip(variances, groups, strict=False))
  stats.power.likely_rates:
    Both sides have the same length by construction.:
    - rows = zip(np.where(present, rates, means), np.clip(means[:, 0], margin, 1 - margin), strict=None)
    - rows = zip(np.where(present, rates, means), np.clip(means[:, 0], margin, 1 - margin), )
    - rows = zip(np.where(present, rates, means), np.clip(means[:, 0], margin, 1 - margin), strict=False)
  stats.power.likely_noise:
    It cannot be above 1.:
    - return float(np.clip(1 - (sums.slack[seen] / sums.n[seen]).mean() / (rates * (1 - rates)).mean(), 0, None))
    - return float(np.clip(1 - (sums.slack[seen] / sums.n[seen]).mean() / (rates * (1 - rates)).mean(), 0, 2))
  stats.power.uneven_change:
    Both sides have the same length by construction.:
    - uneven, arm.means - baseline.means, np.asarray(noise), np.minimum(baseline.n, arm.n) > 1, strict=None
    - uneven, arm.means - baseline.means, np.asarray(noise), np.minimum(baseline.n, arm.n) > 1, )
    - uneven, arm.means - baseline.means, np.asarray(noise), np.minimum(baseline.n, arm.n) > 1, strict=False
    With no spread beyond noise the factor is 0.:
    - 'if known.sum() > 1 and (spread := moved[known].var(ddof=1)) >= noises[known].mean():'
  stats.power.with_mean:
    Equal means have returned already.:
    - return rates * (mean / now) if mean <= now else 1 - (1 - rates) * ((1 - mean) / (1 - now))
  stats.power.detectable:
    Two positions show no general change either.:
    - 'if general and positions <= 2:'
    - 'if general and positions < 3:'
    The direction is -1 or 1.:
    - room = start if direction <= 0 else 1 - start
    - room = start if direction < 1 else 1 - start
    Another start or one more pass of an iteration that has settled.:
    - size = room * 2
    - size = room / 3
    - 'for _ in range(6):'
    It differs only if two separately computed floats are exactly equal.:
    - return
    - return direction * size if size < room else None
  stats.power.gate_runs:
    Another seed or number of runs of the same simulation; the result moves within its noise.:
    - 'seed: int = 1,'
    Every round has at least one sample.:
    - 'baseline_samples: int = 1,'
    Another size of batch.:
    - batch = max(_CELLS_AT_ONCE // truth.size, 2)
    Both sides have the same length by construction.:
    - for run, verdict in zip(going, verdicts.tolist(), strict=None)
    - for run, verdict in zip(going, verdicts.tolist(), )
    - for run, verdict in zip(going, verdicts.tolist(), strict=False)
  stats.power._looks:
    numpy takes any negative size for the rest.:
    - cells = cells.reshape(4, runs, -2, positions).swapaxes(2, 3)
    - for side in np.moveaxis(cells.reshape(4, runs, sides, -2), 2, 0)
  stats.power._side:
    A general gate uses each position's mean alone.:
    - squares = None
    - squares = None if (sums.squares is None) or True else sums.squares[run, side]
    - return replace(sums, total=sums.total[run, side], n=sums.n[run, side], squares=None)
  stats.power.pass_chance:
    Another seed or number of runs of the same simulation; the result moves within its noise.:
    - runs = runs or (_GENERAL_RUNS if (gate.general) and False else _RUNS)
    - runs = runs or (_GENERAL_RUNS if (gate.general) or True else _RUNS)
  stats.power.positions_to_pass:
    It differs only if two separately computed floats are exactly equal.:
    - return pass_chance(larger, np.tile(rates, copies), rounds) > RELIABLE
  stats.power._scores:
    For yes and no, the squares are the totals.:
    - squares = None if (noise == 1) and False else hits * yes**2 + misses * no**2
    - squares = None if noise == 2 else hits * yes**2 + misses * no**2
  stats.power._size_needed:
    Another seed or number of runs of the same simulation; the result moves within its noise.:
    - rng = np.random.default_rng(1)
    Only the interval for these positions is used, which matches do not change.:
    - _scores(rng.binomial(n, rates), n, rates, noise, matches if (general) or True else None)
    It only tells the type checker.:
    - assert found.value is not None or found.suite_ci is not None
    The direction is -1 or 1.:
    - reaches.append(high - found.value if direction <= 0 else found.value - low)
    - reaches.append(high - found.value if direction < 1 else found.value - low)
  stats.search.HuntSearch.__init__:
    Floats hold these whole numbers exactly.:
    - 'self.calls = {stage: np.zeros(positions, None) for stage in ("screen", "confirm")}'
    - 'self.calls = {stage: np.zeros(positions, ) for stage in ("screen", "confirm")}'
    - 'self.errors = {stage: np.zeros(positions, None) for stage in ("screen", "confirm")}'
    - 'self.errors = {stage: np.zeros(positions, ) for stage in ("screen", "confirm")}'
  stats.search.HuntSearch.next_calls:
    It differs only if two separately computed floats are exactly equal.:
    - promising = ranked[(expected[ranked] > bar) & (self.errors["screen"][ranked] > 0)][:places]
  stats.search.HuntSearch._belief:
    Every use of the prior divides its scale away.:
    - self._prior = (expected + GUESS_WEIGHT * FIRST_GUESS) * (len(seen) + GUESS_WEIGHT)
  stats.search._descending:
    numpy ignores the case of this name.:
    - return np.argsort(-values.round(9), kind="STABLE")
  stats.sums.position_means:
    0 / 0 is NaN too.:
    - 'means: Array = sums.means.sum(axis=0) / np.where(models >= 0, models, np.nan)'
gates:
  gates.can_fail._of_patterns:
    What every option is does not depend on the arm.:
    - 'if gate.measure == measure and gate.max is None and all(found.always for found in reaches[1]):'
    Both sides have the same length by construction.:
    - 'for position, now, before in zip(positions, *reaches, strict=None):'
    - 'for position, now, before in zip(positions, *reaches, ):'
    - 'for position, now, before in zip(positions, *reaches, strict=False):'
    - pattern = next(p for p, obstacle in zip(first.patterns, first.obstacles, strict=None) if obstacle)
    - pattern = next(p for p, obstacle in zip(first.patterns, first.obstacles, ) if obstacle)
    - pattern = next(p for p, obstacle in zip(first.patterns, first.obstacles, strict=False) if obstacle)
    None is as false as False.:
    - f"no reply under {under.name} can match the {what} {excerpt(json.dumps(pattern, ensure_ascii=None))} "
  gates.evidence._Seen.cancelled:
    Both sides get the same score, so it cancels.:
    - sums = self.sums.plus(self.missing * shared, self.sums.range[1])
  gates.evidence.Evidence._see:
    It is by 1 either way.:
    - unanswered = sum(tally.cell_outcomes(side, outcome) for outcome in hiding) / np.ones_like(aside)
    Only the shape is lost, and numpy spreads the 0 that is left over the cells.:
    - unanswered = sum(tally.cell_outcomes(side, outcome) for outcome in hiding) * np.ones_like(None)
  gates.evidence.Evidence.claims:
    None is as false as False.:
    - for seen, missing in zip(self._seen, (worst, best), strict=None)
    zip is not strict by default.:
    - for seen, missing in zip(self._seen, (worst, best), )
  gates.judge._unusable:
    It differs only if two separately computed floats are exactly equal.:
    - certain = wilson(unusable.count, unusable.samples, written.rule.level)[0] >= allowed
  gates.judge._on_scores:
    The added view gives a sample that is ruled out its best value. No case is known in which that is the stricter one.:
    - views = (False, True) if (evidence.gate.is_change and evidence.measure.conditional) or True else (False,)
    - views = (False, True) if evidence.gate.is_change or evidence.measure.conditional else (False,)
    - seen = [written, *(evidence.claims(at_worst=False, of_all_samples=True) if (views[-1]) or True else ())]
    None is as false as False.:
    - seen = [written, *(evidence.claims(at_worst=None, of_all_samples=True) if views[-1] else ())]
    With nothing missing, the worst case is the one that was seen.:
    - if (missing) or True
  gates.judged.standing:
    'Not equivalent: it differs where the only checked samples are in cells with no legal reply. No test has that.':
    - found = {claim.judge for claim in (evidence.claim(), *evidence.claims(at_worst=None))}
    - found = {claim.judge for claim in (evidence.claim(), *evidence.claims(at_worst=False))}
  gates.reach._wanted:
    Only positions that watch something get here.:
    - return [list(position.watch)] if (position.watch) or True else []
  gates.reach._obstacle:
    None is as false as False.:
    - return None if words and has_values(words, pattern) else _against(pattern, contract, arm, listed=None)
  gates.reach._against:
    An obstacle is only asked whether it is empty.:
    - found.append(next(_misfits(asked, term.parameters or bare, kind), None))
  gates.rounds.Rounds.__init__:
    Without `baseline_samples`, a baseline grows as the arm does.:
    - self._baselines = set(self._cells_of(self._baseline_sides())) if (eval.baseline_samples) or True else set()
  gates.rounds.Rounds._cells_of:
    Cells that share one sample share all.:
    - 'keys = {cell: cell.draw(None).key for cell in self._wanted}'
    - 'keys = {cell: cell.draw(1).key for cell in self._wanted}'
  gates.sentences.framed:
    The default is never reached.:
    - size = f"{'up to ' if evidence.gate.each else ''}{counted(samples or 1, 'sample')}"
  gates.sentences._brief:
    The default is never reached.:
    - moved = "went" if before == after else "rose" if (claim.value or 1) > 0 else "fell"
    Where the value is 0, both figures read the same.:
    - moved = "went" if before == after else "rose" if (claim.value or 0) >= 0 else "fell"
  gates.sentences._figure:
    Matches are counted only where there are several.:
    - limits += f", over {counted(claim.matches, None, 'matches')}"
    - limits += f", over {counted(claim.matches, 'XXmatchXX', 'matches')}"
    - limits += f", over {counted(claim.matches, 'MATCH', 'matches')}"
  gates.sentences._at:
    Both sides have the same length by construction.:
    - '[f"{evidence.positions[at]} ({said})" for at, said in zip(columns, figures, strict=None)], most'
    - '[f"{evidence.positions[at]} ({said})" for at, said in zip(columns, figures, )], most'
    - '[f"{evidence.positions[at]} ({said})" for at, said in zip(columns, figures, strict=False)], most'
  gates.sentences._moved_most:
    The default is never reached.:
    - upward = claim.rule.most is not None and (claim.value or 1) > claim.rule.most
    It differs only if two separately computed floats are exactly equal.:
    - upward = claim.rule.most is not None and (claim.value or 0) >= claim.rule.most
  gates.still_sent._reasons:
    Both texts are split into sentences at the blank line, and no test has two system messages whose edges tell.:
    - old, new = ("XX\n\nXX".join(_without(texts, logged)) for texts in (before, after))
    - 'if sentence := _removed_but_sent(old, new, "XX\n\nXX".join(sent)):'
  gates.unlike_arms.different_lookups:
    No waiver names such a place.:
    - 'if not (baseline.file.lookups or arm.file.lookups) or arm.waiver(DIFFERENT_LOOKUPS, None):'
    - 'if not (baseline.file.lookups or arm.file.lookups) or arm.waiver(DIFFERENT_LOOKUPS, "XXXX"):'
  gates.unlike_arms.lost_name:
    No waiver names such a place.:
    - 'if not any(map(measure.reads, ("action", "actions", "lookups"))) or arm.waiver(code, None):'
    - 'if not any(map(measure.reads, ("action", "actions", "lookups"))) or arm.waiver(code, "XXXX"):'
    No action has that name.:
    - source = f"{measure.source} {measure.when or 'XXXX'}"
games:
  games.liars_dice.rules.View.bidder:
    A sum and a difference have the same parity.:
    - return "opponent" if (len(self.bids) + index) % 2 else "me"
  games.liars_dice.rules.View.raises:
    '`fault` rejects the extra counts.':
    - bids = (Bid(count, face) for count in range(self.in_play + 1) for face in range(1, 7))
    - bids = (Bid(count, face) for count in range(LOWEST_COUNT, self.in_play + 2) for face in range(1, 7))
  games.liars_dice.rules.View.chance:
    There are no ways to pick more dice than there are.:
    - comb(unseen, k) * hits**k * (6 - hits) ** (unseen - k) for k in range(self.short(bid), unseen + 2)
  games.liars_dice.rules.read_state:
    zip is not strict by default, and None is false.:
    - 'for index, (bid, standing) in enumerate(zip(view.bids, (None, *view.bids), strict=None)):'
    - 'for index, (bid, standing) in enumerate(zip(view.bids, (None, *view.bids), )):'
  games.magic.blocks._every_block:
    Either number is too many.:
    - blocks = list(islice(chain(blocks, wider), MOST_OPTIONS + 2))
  games.magic.blocks._shortlist:
    No group of that size is taken or exists.:
    - for size in range(len(board.creatures) + 1)
    - for size in range(1, len(board.creatures) + 2)
  games.magic.blocks._groups:
    There is no group of that size.:
    - 'for size in range(fewest_blockers(attacker), len(free) + 2):'
  games.magic.combat.resolve:
    '`fight` takes None as no blockers.':
    - fights = [(attacker, fight(attacker, block.get(attacker.id, None))) for attacker in board.attacking]
    - fights = [(attacker, fight(attacker, block.get(attacker.id, ))) for attacker in board.attacking]
  games.magic.combat.fight:
    None is as false as False.:
    - return Fight((first, second), (0, 0), attacker_dies=None, lost=())
  games.magic.combat._knapsack:
    The general case gives the same when everything just fits.:
    - 'if sum(cost for cost, _ in items) < budget:'
    Floats hold these whole numbers exactly.:
    - best = np.zeros(budget + 1, dtype=None)
    - best = np.zeros(budget + 1, )
