//! Month names: twelve regular expressions with a space between them. Most match only how a name starts.

pub type Months = &'static str;

pub const NONE: Months = "";
/// Whole names and abbreviations, for the registries that allow nothing else.
pub const ENGLISH: Months = "Jan(?:uary)?|JAN(?:UARY)? Feb(?:ruary)?|FEB(?:RUARY)? Mar(?:ch)?|MAR(?:CH)? \
    Apr(?:il)?|APR(?:IL)? May|MAY June?|JUNE? July?|JULY? Aug(?:ust)?|AUG(?:UST)? Sep(?:tember)?|SEP(?:TEMBER)? \
    Oct(?:ober)?|OCT(?:OBER)? Nov(?:ember)?|NOV(?:EMBER)? Dec(?:ember)?|DEC(?:EMBER)?";
pub const DANISH: Months = "jan feb mar apr maj jun jul aug sep okt nov dec";
pub const HINDI: Months = "जनवरी फ\u{93c}?रवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर अक्टूबर|अक्तूबर नवंबर|नवम्बर दिसंबर|दिसम्बर";
pub const ROMAN: Months = "i ii iii iv v vi vii viii ix x xi xii";
/// The Indian national calendar, in Devanagari and in its usual transliterations.
pub const SAKA: Months = "चैत्र|Ch?aitra वैशाख|Vai[sś] ज्येष्ठ|Jy[ae] आषाढ|[AĀ][sṣ]h?[aãā][dḍ] श्रावण|सावन|[SŚ]h?r[aãā]v \
    भाद्र|भादो|Bh[aãā]dr|Pro[sṣ] आश्विन|[AĀ][sś]h?[wv]in कार्तिक|K[aãā]rti मार्गशीर्ष|अगहन|M[aãā]rga|Agra पौष|Pau[sṣ] \
    माघ|M[aãā]gh फाल्गुन|Ph[aãā]lg";

pub const LANGUAGES: &[(&str, Months)] = &[
    ("bg", "ян фев мар апр ма[йи] юни юли авг сеп окт ное дек"),
    ("cs", "led [úu]no b[řr]e dub kv[ěe] [čc]erv|[čc]vn [čc]ervene?c|[čc]vc srp z[áa][řr] [řr][íi]j lis pro"),
    ("cy", "ion chwe maw ebr mai|fai meh|feh gor|orf aws med|fedi hyd tach rhag"),
    ("da", DANISH),
    ("de", "j[aä]n feb m[aä]e?r apr mai jun jul aug sep okt nov dez"),
    ("el", "ιαν φεβ μ[αά]ρ απρ μ[αά][ιίϊΐη] ιο[υύ]ν ιο[υύ]λ α[υύ]γ σεπ ο[κχ]τ νο[εέ] δεκ"),
    ("en", "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("es", "ene feb mar abr may jun jul ago se[pt] oct nov dic"),
    ("et", "jaan veebr m[äa]rts apr mai juuni juuli aug sept okt nov dets"),
    ("fi", "tam hel maa huh tou kes hei elo syy lok mar jou"),
    ("fr", "janv f[ée]vr mars avr mai juin juil ao[ûu]t sept oct nov d[ée]c"),
    ("hi", HINDI),
    ("hr", "sij velj o[žz]u tra svi lip srp kol ruj lis stu pro"),
    ("hu", "jan feb m[áa]rc [áa]pr m[áa]j j[úu]n j[úu]l aug szept okt nov dec"),
    ("it", "gen feb mar apr mag giu lug ago set ott nov dic"),
    ("lt", "sau vas kov bal geg bir lie rugp|rgp rugs|rgs spa|spl lap gru|grd"),
    ("lv", "janv febr mart apr mai j[ūu]n j[ūu]l aug sept okt nov dec"),
    ("nl", "jan feb maa|mrt apr mei jun jul aug sep okt nov dec"),
    ("no", "jan feb mar apr mai jun jul aug sep okt nov des"),
    ("pl", "sty lut mar kwi maj cze lip sie wrz pa[źz] lis gru"),
    ("pt", "jan fev mar abr mai jun jul ago set out nov dez"),
    ("ro", "ian feb mar apr mai iun iul aug sep oct no[iv] dec"),
    ("sk", "jan feb mar apr m[áa]j j[úu]n j[úu]l aug sep okt nov dec"),
    ("sl", "jan feb mar apr maj jun jul avg sep okt nov dec"),
    ("sv", DANISH),
];
