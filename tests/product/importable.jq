# What Perfetto's importer needs of a trace if it is to drop nothing.
def start: .ts * 1000 | round;
def finish: start + (.dur * 1000 | round);
def slices: map(select(.ph == "X"));

def has_its_fields:
    (.name | type) == "string" and (.pid | type) == "number"
    and (.ph == "M" and (.args.name | type) == "string" or .ts >= 0 and .tid > 0)
    and (.ph != "X" or .dur >= 0);

# The slices of a thread follow or enclose each other.
def slices_nest:
    sort_by(start, -.dur)
    | reduce .[] as $slice ({ends: [infinite], nest: true};
          .ends |= map(select(. > ($slice | start)))
          | .nest = (.nest and .ends[-1] >= ($slice | finish))
          | .ends += [$slice | finish])
    | .nest;

def are_pairs($first; $second):
    map(select(.ph == $first or .ph == $second)) | group_by([.cat, .id])
    | all(map(.ph) == [$first, $second] and .[0].name == .[1].name and .[0].ts <= .[1].ts);

# Each end of an arrow binds to the slice around it.
def arrows_touch_slices:
    slices as $slices
    | all(.[] | select(.ph == "s" or .ph == "f");
          start as $time | any($slices[]; start <= $time and $time <= finish));

all(has_its_fields) and are_pairs("b"; "e") and are_pairs("s"; "f")
and (group_by(.tid) | all((slices | slices_nest) and arrows_touch_slices))
