# A watcher that found nothing stops watching after it unlocks, and not before.
# In scheduler/pool/work_queue.c, seen by threads_end_and_start_again/ONE
/if (offer.uses == is_taken)/i\
    if (!offer.uses) return work_queue_unlock(), slot_clear(slot, SLOT_WATCHING), (struct assignment){0};
