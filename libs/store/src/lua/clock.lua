-- A shard's table clock follows Redis's own, but skips any gap in which no gateway swept: downtime costs no player
-- a move. `meta` holds it as of the last save, and the real time of that save.
local time = redis.call('TIME')
local real = time[1] * 1000 + math.floor(time[2] / 1000)

-- Returns the table's time, and how long ago it was saved, or nil if that gap was downtime.
local function table_time(saved_real, saved_clock)
  local gap = real - (saved_real or 0)
  if gap < 0 or gap > call.maxGapMs then return tonumber(saved_clock or real), nil end
  return saved_clock + gap, gap
end
