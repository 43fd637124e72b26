"""English."""

from graphmem.languages.language import Language

_WE = "(?:i|we)"
_ABOUT = "(?:_(?:about|on|regarding|for)_@)?"
_WORK = (
    "work(?:ed|ing)?_on|do|done|doing|up_to|busy_with|focus(?:s?ed|s?ing)?_on"
    "|(?:write|wrote|written|writing)(?:_about)?"
    "|(?:get|got)_done|finish(?:ed)?|completed?|accomplish(?:ed)?|spend(?:ing)?_(?:my_)?time_on"
)
_MENTION = (
    "(?:mention(?:ed)?|bring_up|brought_up|discuss(?:ed)?|note"
    "|(?:write|wrote|written|talk|talked|speak|spoke|think|thought|hear|heard)_(?:about|of))"
)
_COME_UP = "(?:(?:come|came|show|showed|turn)_up|appear(?:ed)?|mentioned|discussed)"
_CHOOSE = (
    "(?:decide(?:_(?:to|on|against|that))?|choose(?:_to)?|pick|go_(?:with|for)|settle_on|opt_(?:for|to)"
    "|switch(?:_(?:to|from))?|drop|give_up(?:_on)?|abandon|stop_using|change_(?:my|our)_minds?_(?:about|on))"
)


def _asking_when(which: str) -> str:
    return f"""
        when_(?:did|have)_{_WE}_{which}_{_MENTION}_@ when_(?:did|was|were)_@_{which}_{_COME_UP}
        when_did_{_WE}_{_MENTION}_@_(?:for_the_)?{which}(?:_time)?
        when_(?:did|was|were)_@_{_COME_UP}_(?:for_the_)?{which}(?:_time)?
        (?:when_(?:was|is)_)?(?:the_|my_)?{which}_(?:time_(?:that_)?{_WE}_{_MENTION}|mention_of)_@
        when_(?:was|is)_the_{which}_time_(?:that_)?@_(?:was_)?{_COME_UP}
    """


LANGUAGE = Language(
    code="en",
    letters="abcdefghijklmnopqrstuvwxyz",
    # Search
    stop_words="""
        a about after again all also am an and any anything are as at be been before being between both but by
        can could d did didn do does doesn doing don done during each ever for from had has have having he her
        hers herself him himself his how if in into is isn it its just ll m many might much must no not of on
        or our ours please re s shall she should so some something such t than that the their theirs them
        themselves then there these they this those to too us ve very was wasn we were what when where whether
        which while who whom whose why will with would
    """,
    talk_words="""
        discuss discussed talk talked talking say said tell told mention mentioned happen happened write wrote
        remember remind know chat chatted speak spoke conversation
        now currently current still nowadays presently latest recently originally previously earlier formerly
        always usually
    """,
    first_person="i me my mine myself",
    second_person="you your yours",
    irregular_forms="""
        become,became begin,began,begun bite,bitten blow,blew,blown break,broke,broken bring,brought
        build,built buy,bought catch,caught choose,chose,chosen come,came deal,dealt dig,dug draw,drew,drawn
        drink,drank,drunk drive,drove,driven eat,ate,eaten fall,fell,fallen feed,fed feel,felt fight,fought
        find,found fly,flew,flown forget,forgot,forgotten forgive,forgave,forgiven freeze,froze,frozen
        get,got,gotten give,gave,given go,goes,went,gone grow,grew,grown hang,hung hear,heard hide,hid,hidden
        hold,held keep,kept know,knew,known lead,led learn,learnt leave,left lend,lent lose,lost make,made
        mean,meant meet,met pay,paid ride,rode,ridden ring,rang,rung rise,risen run,ran say,said see,saw,seen
        seek,sought sell,sold send,sent shake,shook,shaken shoot,shot show,shown sing,sang,sung sink,sank,sunk
        sit,sat sleep,slept speak,spoke,spoken spend,spent spill,spilt stand,stood steal,stole,stolen
        stick,stuck strike,struck swim,swam,swum take,took,taken teach,taught tear,tore,torn tell,told
        think,thought throw,threw,thrown understand,understood wake,woke,woken wear,wore,worn win,won
        write,wrote,written die,dying child,children foot,feet knife,knives man,men mouse,mice person,people
        shelf,shelves tooth,teeth wife,wives woman,women
    """,
    past_tense="did was were had",
    # Messages to an agent
    small_talk="""
        hi hello hey hiya howdy yo greetings good_(?:morning|afternoon|evening|night|day) bye goodbye
        see_you(?:_later|_soon|_tomorrow)? thanks?(?:_you)?(?:_a_lot|_so_much|_very_much)? thx cheers please
        ok okay yes yeah yep no nope sure great cool nice perfect awesome lol (?:ha)++ hm+ sorry never_mind
        got_it sounds_good go_on go_ahead continue well_done nice_to_meet_you tell_me_a_joke
        how_are_(?:you|things)(?:_doing)?(?:_today)? how_s_it_going what_s_up are_you_there there again
    """,
    operators="plus minus times divided_by multiplied_by squared square_root_of percent_of",
    arithmetic_words="what s is are how much the calculate compute equals? please quick quickly",
    correction_words=r"""
        actually typo mistyped i_meant make_(?:that|it) scratch_that correction my_(?:bad|mistake) oops
        sorry(?=,) no(?=,) no_wait instead no_longer any_?more changed moved pushed postponed rescheduled
        cancell?ed turns_out after_all wait,?_no sorry(?=_\w+\W*$)
    """,
    supersedes="supersedes replaces",
    superseded_by="superseded_by replaced_by",
    superseded_states="superseded replaced deprecated obsolete reversed",
    question_words="what where when whom? whose which why whether how",
    question_openers="is are was were do does did has have",
    conjunctions=r"so because but since before_(?=i\b|we\b)",
    # Looking back
    looking_back_words=r"""
        \bi\b \bwe\b \bmy\b \bme\b \bour\b first last mention come_up decid decision replaced superseded
    """,
    asides="""
        so and hey ok please again (?:show|tell|remind)_me do_you_(?:know|remember)
        can_you_tell_me in_my_(?:notes|vault|chats) mostly most
    """,
    date_leads="back over for around throughout",
    activity_questions=f"""
        what_(?:projects?_|notes?_|things_)?(?:was|were|did|have|had)_{_WE}_(?:been_|mostly_)*(?:{_WORK})
        (?:which|what)_(?:notes|projects|tasks)_(?:did|have)_{_WE}_(?:{_WORK}|edit(?:ed)?|created?|start)
        (?:summari[sz]e_)?what_{_WE}_(?:was_|were_|(?:ve|have)_(?:been_)?)?(?:did|{_WORK})
        what_(?:kept_me_busy|was_on_my_mind) (?:summari[sz]e|recap|review)_my(?:_work|_activity)?
        (?:what_was_)?my_activity
    """,
    people_questions=f"whom?_(?:did|have)_{_WE}_(?:meet|met|see|seen|(?:talk|speak|meet|work)_(?:to|with))",
    recently="lately recently these_days",
    first_questions=_asking_when("first(?:_(?:and|or)_last)?")
    + f"when_did_{_WE}_(?:start|begin)_(?:writing|talking|thinking)_about_@",
    last_questions=_asking_when("(?:last|most_recently)"),
    count_questions=f"""
        how_(?:often|many_times)_(?:did|do|have)_{_WE}_{_MENTION}_@
        when_(?:did|have)_{_WE}_(?:ever_)?mention(?:ed)?_@
        (?:how_often|how_many_times|when|where)_(?:did|does|has|was)_@_(?:been_)?(?:come_up|mentioned)
    """,
    decision_questions=f"""
        what_(?:did|have|had)_{_WE}_decided?(?:_(?:about|on|regarding|for|to_do_(?:about|with))_@)?(?:_and_why)?
        (?:what|which)_decisions?_(?:did|have)_{_WE}_(?:make|made|take|taken){_ABOUT}
        (?:what_(?:was|were|is|are)_|list_)?(?:my|our|the)_decisions?{_ABOUT}
        what_was_decided{_ABOUT} (?:why|when)_did_{_WE}_{_CHOOSE}_@
        what_(?:later_)?(?:replaced|superseded)_(?:(?:my|our|the)_decision_(?:about|on|to)_)?@
        did_{_WE}_(?:ever_)?(?:decide_(?:to|on|about|against)|change_(?:my|our)_minds?_(?:about|on))_@
    """,
    decision_labels="decision decisions decided adr adrs",
    deciding=r"""
        decided(?!_by\b) (?:made|took)_(?:the|a)_decision chose chosen_to settled_on opted
        changed_(?:my|our)_minds? made_up_my_mind agreed_(?:to|on|that)
    """,
    changing_course="""
        switch(?:ed|ing)_(?:back_)?(?:to|from) going_with(?!_(?:my|her|him|them|the_kids))
        gave_up abandoned ditched
        stopped_using
    """,
    deciding_words="""
        decided chose chosen settled opted mind agreed switched going_with gave_up abandoned ditched stopped
    """,
    deciders="i we",
    deciding_fillers="""
        have had ve m am are re just finally also then now today yesterday tonight eventually ultimately
        already both all ok okay actually in_the_end
    """,
    opening_verbs=r"\w{3,}ed met went had got saw slept thought spoke read did took spent woke",
    supposing="if whether unless suppose once until",
    using="us(?:e|ing) adopt keep try go stay stick move switch buy take",
    giving_up="""
        instead_of rather_than in_place_of switch(?:ed|ing)?_(?:back_)?from away_from g[ai]ve_up(?:_on)?
        drop(?:ped)? abandon(?:ed)? ditch(?:ed)? stop(?:ped)?_using against not_to replaced?
        minds?_(?:about|on)
    """,
    because="because(?:_of)? since(?=_(?:i|we|it|they|the|he|she|there)_) due_to so_that as(?=_(?:it|they)_)",
    therefore="so therefore and",
    reason_labels="why reason reasons rationale because motivation context",
    # Dates
    months=(
        *("january jan", "february feb", "march mar", "april apr", "may", "june jun", "july jul"),
        *("august aug", "september sept sep", "october oct", "november nov", "december dec"),
    ),
    weekdays=("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"),
    short_weekdays="mon tue wed thu fri sat sun mo tu we th fr sa su",
    seasons=("spring", "summer", "autumn fall", "winter"),
    units=("days?", "weeks?", "months?", "years?"),
    single_units="day week month year",
    near_days=(
        "day_before_yesterday",
        "yesterday last_night",
        "today tonight this_(?:morning|afternoon|evening)",
        "tomorrow",
        "day_after_tomorrow",
    ),
    last_this_next=("last past previous", "this", "next"),
    numbers=(
        *("an? one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
        *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
    ),
    tens=("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"),
    half="half_an?",
    ago="ago",
    lately="the_last the_past past",
    ordinal_endings="st nd rd th",
    on="in on",
    at="at",
    of="of",
    articles="the",
    since="since",
    after="after",
    before="before",
    date_prepositions="in on of during since before after until early late mid",
    # Notes
    yes="yes",
    from_words="from since starting starting_from",
    to_words="to until till through thru",
    ended_words="ended",
    from_suffixes="onwards?",
    present="present the_present now today date",
    vague_dates="yesterday tomorrow (?:last|next)_(?:week|month|year) spring summer autumn fall winter",
    date_fillers="early late mid about last next the of at",
    date_keys="date day created modified updated published due deadline born birthday died start end on at",
    non_date_keys="id uid version ver build number no code sku isbn title name slug",
    created_keys="""
        created created_at created_on created_date created_time date_created time_created creation
        creation_date creation_time create_date create_time date_of_creation datecreated createdat ctime
        cdate file_created
    """,
    bookkeeping_keys="""
        type category categories key pinned private title date modified updated date_modified date_updated
        last_modified last_updated modified_at updated_at id uid uuid publish dg_publish draft permalink slug
        layout cover banner image icon excalidraw_plugin kanban_plugin database_plugin
        sr_due sr_ease sr_interval
    """,
    telling_keys="""
        author authors rating score published released start end started completed read watched reviewed
        contacted phone mobile tel email account mood
    """,
    conflict_copies="conflicted_copy case_conflict",
    untitled="untitled",
    index_titles=r"index home inbox dashboard readme todo tasks untitled(?:_\d+)? daily journal templates?",
    filing_tags="""
        daily weekly monthly journal diary log note notes todo done wip draft inbox review moc index template
        private archive status type
    """,
    template_folders="templates?",
    people_folders="people persons? contacts friends",
    person_types="person people contact contacts friend colleague",
    summary_words="""
        summary summaries reviews? recaps? retro(?:spective)?s? annual periodic in of
        (?:year|quarter|month|week)(?:s|ly)?
    """,
    constitutions="constitution",
    principle_types="principle principles constitution",
    # Names
    owner_words="i me myself",
    titles="the dr prof professor mr mrs ms sir",
    legal_forms="inc ltd llc corp corporation co company gmbh plc ag sa lda",
    nicknames="""
        robert,bob,bobby,rob william,bill,will,billy richard,dick,rick,rich james,jim,jimmy john,jack,johnny
        michael,mike thomas,tom,tommy joseph,joe anthony,tony edward,ed,ted,eddie charles,charlie,chuck
        david,dave daniel,dan,danny matthew,matt andrew,andy,drew christopher,chris nicholas,nick steven,steve
        benjamin,ben samuel,sam alexander,alex,sasha elizabeth,liz,beth,lizzie katherine,kate,katie,kathy
        margaret,maggie,peggy jennifer,jen,jenny rebecca,becky susan,sue victoria,vicky,vika peter,pete
    """,
    # Relations and their values
    relation_synonyms="""
        works_at,works_for,employer,employed_by,employed_at lives_in,resides_in,lives_at,residence
        married_to,spouse deadline,due,due_date job_title,occupation born_on,birthday,date_of_birth,birth_date
        born_in,birthplace,place_of_birth reports_to,manager member_of,belongs_to studies_at,student_at
        friend_of,friend,friends_with author,written_by
    """,
    opposed_relations="""
        likes,dislikes likes,hates loves,dislikes loves,hates enjoys,dislikes enjoys,hates prefers,dislikes
        prefers,hates trusts,distrusts supports,opposes agrees_with,disagrees_with eats,allergic_to
        parent_of,child_of parent_of,sibling_of child_of,sibling_of
    """,
    personal_relations="knows friend_of married_to reports_to parent_of child_of sibling_of author guest",
    meeting_relations="met people attendees participants",
    lifelong_relations="""
        birthday born born_in born_on birthplace birthdate birth_date date_of_birth place_of_birth died_on
        died_in
    """,
    changeable_relations="lives_in works_at works_on studies_at job_title reports_to owes salary",
    deadline_relations="deadline due due_date",
    status_relations="status stage",
    state_relations="state phase",
    label_relations="type kind category categories class template priority",
    open_states="active progress doing ongoing",
    resting_states="paused hold someday",
    closed_states="""
        done complete completed finished closed shipped archived cancelled canceled abandoned dropped
    """,
    under_way="active ongoing in.?progress doing wip started blocked waiting planned planning to.?do open",
    work_words="work(?:ed|ing)?_on fixed fixing implement debug progress_on sprint",
    # Loose ends
    todo_tags="todo to-do to_do followup follow-up fixme",
    someday_words="someday maybe later ongoing",
    gap_marks="to_be_(?:written|filled_in)(?=\\W*$) citation_needed",
    unread_states="to.?(?:read|watch|play|listen) unread unwatched want.to.(?:read|watch) watchlist",
    rating_relations="rating my_rating personal_rating",
    clipping_relations="author authors source clipped",
    clipping_folders="sources clippings? web.?clips readwise highlights",
    manuscript_folders="drafts? published posts manuscripts?",
    intentions="""
        (?:i|we)(?:_will|['’]ll|_shall) (?:i_am|i['’]m|we_are|we['’]re)_(?:going|planning|hoping)_to
        (?:i|we)_(?:plan|intend|aim|hope|want|need|promised?)_to i_(?:predict|bet|expect)
        my_(?:goal|prediction) revisit check_back remind_me
    """,
    within="in within",
    hence="from_now",
    half_a_year="half_a_year",
    year_end="end_of_(?:the|this)_year year.end",
    # Checking a model's claims
    third_person="he she it they him her them we someone something this that",
    negations="""
        not no never don't doesn't didn't isn't aren't wasn't haven't hasn't won't dont doesnt didnt
    """,
    after_words="after from starting",
    contrasts="but and so because",
    ending_words="until till used quit stop stopped left last longer anymore was were",
    number_words="""
        half,2 twice,2 both,2 couple,2 pair,2 quarter,4 thrice,3 dozen,12 hundred,100 thousand,1000
        k,1000 grand,1000 m,1000000
    """,
    # Privacy
    everyday_titles="""
        accounts admin archive assets attachments books budget calendar car clippings contacts daily diary
        doctor documents drafts dreams family files finance finances fitness food friends goals habits
        health home house ideas images inbox index job journal letters life links list log love medical
        meeting meetings memories misc money monthly music note notes old other passwords people personal
        photos plan plans private project projects reading recipes review school secret secrets shopping
        sleep study tasks taxes templates test thoughts today todo travel untitled weekly work writing
    """,
    password_labels="pass(?:word|wd|phrase|code) (?<![a-z])(?:pwd?|pin(?:_code)?)",
    key_labels=r"(?<![a-z\[])secret token",
    label_prepositions="for to of on",
    label_verbs="is was",
    password_words="pass(?:word|phrase|code)s?(?![a-z])",
    key_words="(?<![a-z])(?:key|token|credential)s?(?![a-z])",
    card_code_labels="cv[vcn]2? security_code card_code",
    card_code_fillers="cvc2? code number on the back is was",
)
