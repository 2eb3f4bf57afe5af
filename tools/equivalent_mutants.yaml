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
  replies.legality._among_options:
    None is as false as False.:
    - refusal = f"{json.dumps(action, ensure_ascii=None)} is not one of the legal actions"
  replies.naming._trace:
    No JSON key is None.:
    - trace = parsed.get(spec.trace) if (spec.trace) or True else None
  replies.naming._from_call:
    Neither text is JSON.:
    - arguments = function.get("arguments") or ("XXXX" if cut else {})
stats:
  stats.factorial.mixes:
    There is no combination of that size.:
    - sizes = range(pieces + 2) if pieces <= FULL_UP_TO else (0, 1, pieces - 1, pieces)
  stats.bounds.shortfall:
    An array of None marks no cell as shared.:
    - return decided(grown, None if (shared is None) and False else np.tile(shared, copies))
  stats.intervals._difference:
    It differs only if two separately computed floats are exactly equal.:
    - value = 0.0 if abs(value) <= ROUNDING else value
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
  stats.power.uneven_change:
    Both sides have the same length by construction.:
    - uneven, arm.rates - baseline.rates, np.asarray(noise), np.minimum(baseline.n, arm.n) > 1, strict=None
    - uneven, arm.rates - baseline.rates, np.asarray(noise), np.minimum(baseline.n, arm.n) > 1, )
    - uneven, arm.rates - baseline.rates, np.asarray(noise), np.minimum(baseline.n, arm.n) > 1, strict=False
    With no spread beyond noise the factor is 0.:
    - 'if known.sum() > 1 and (spread := moved[known].var(ddof=1)) >= noises[known].mean():'
  stats.power.with_mean:
    Equal means have returned already.:
    - return rates * (mean / now) if mean <= now else 1 - (1 - rates) * ((1 - mean) / (1 - now))
  stats.power.detectable:
    The direction is -1 or 1.:
    - room = start if direction <= 0 else 1 - start
    - room = start if direction < 1 else 1 - start
    Another start or one more pass of an iteration that has settled.:
    - size = room * 2
    - size = room / 3
    - 'for _ in range(6):'
    It differs only if two separately computed floats are exactly equal.:
    - return direction * size if size < room else None
  stats.power.gate_runs:
    Another seed or number of runs of the same simulation; the result moves within its noise.:
    - 'rule: Rule, rounds: Sequence[int], arm: Array, baseline: Array | None, runs: int, seed: int = 1'
  stats.power.pass_chance:
    Another seed or number of runs of the same simulation; the result moves within its noise.:
    - 'def pass_chance(gate: GateSetting, rates: Array, rounds: Sequence[int], runs: int = 1001) -> float:'
  stats.power._size_needed:
    Another seed or number of runs of the same simulation; the result moves within its noise.:
    - rng = np.random.default_rng(1)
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
gates:
  gates.judge.look_at:
    It differs only if two separately computed floats are exactly equal.:
    - settled = wilson(unusable.count, unusable.samples, level)[0] >= gate.max_unusable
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
