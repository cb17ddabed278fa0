//! Every topic, with its titles and where they apply. `docs/topics.md` is generated from this list.
//!
//! Phrases are written as [`crate::english::Lexicon`] takes them. Those of Items are mostly stems, since a title may
//! run into its text with no space: "BusinessWe make". Which Item has which topic is in `sections::registry`.

use super::topic::Rank::{Chapter, Loose, Part};
use super::topic::{Genre, Place, Topic};

const ITEM: Place = Place::Item;
const NOTE: Place = Place::Note;
const REPORT: Place = Place::In(Genre::Report);
const FOREIGN: Place = Place::In(Genre::ForeignReport);
const ANNUAL: Place = Place::In(Genre::AnnualReport);
const PROSPECTUS: Place = Place::In(Genre::Prospectus);
const PROXY: Place = Place::In(Genre::Proxy);
const RELEASE: Place = Place::In(Genre::Release);

macro_rules! topics {
    ($($constant:ident $name:literal $about:literal { $($rank:ident [$($place:ident),+] $phrases:literal;)* })*) => {
        $(pub const $constant: Topic =
            Topic { name: $name, about: $about, titles: &[$(($rank, &[$($place),+], $phrases)),*] };)*
        pub static ALL: &[&Topic] = &[$(&$constant),*];
    };
}

topics! {
    // Annual and quarterly reports.
    COVER "cover" "What comes before a report's first Item" {}
    BUSINESS "business" "What the company does" {
        Part [ITEM] "business*, information on the company*";
        Chapter [REPORT, FOREIGN, ANNUAL, PROSPECTUS] "^business$, ^description of business$, \
            ^description of the business$, ^description of our business$, ^information on the company$, \
            ^general development of the business$, ^narrative description of the business$, ^proposed business$";
        Loose [ANNUAL, PROSPECTUS] "^our business$, ^business overview$, ^the company$, ^our company$, \
            ^about the company$, ^business of";
    }
    RISK_FACTORS "risk_factors" "What could harm the company or its securities" {
        Part [ITEM] "risk factor*";
        Chapter [REPORT, FOREIGN, ANNUAL, PROSPECTUS, PROXY] "^risk factors$, ^certain risk factors$, \
            ^additional risk factors$, ^investment considerations$";
        Part [REPORT, FOREIGN, ANNUAL, PROSPECTUS, RELEASE] "^risk factors, ^business risks$, \
            ^risks and uncertainties$, ^principal risks, factors that may affect future, \
            factors that could affect future, factors affecting future, factors that may affect our future, \
            factors that may affect operating, factors that may affect results";
        Loose [FOREIGN, ANNUAL, PROSPECTUS] "^risks related, ^risks relating, ^risks associated, ^general risk*, \
            ^summary of risk factors, ^summary risk factors, ^risk factor summary";
    }
    STAFF_COMMENTS "unresolved_staff_comments" "Open comments of the SEC's staff" {
        Part [ITEM] "unresolved*, staff comment*";
    }
    CYBERSECURITY "cybersecurity" "Cybersecurity risks, oversight and incidents" { Part [ITEM] "cyber*"; }
    PROPERTIES "properties" "Plants, offices and land" {
        Part [ITEM] "propert*";
        Part [REPORT, FOREIGN, ANNUAL, PROSPECTUS] "^properties$, ^description of propert*";
        Part [FOREIGN] "^property plants and equipment$, ^property plant and equipment$";
        Part [PROSPECTUS] "^facilities$";
    }
    LEGAL "legal_proceedings" "Lawsuits and regulatory actions" {
        Part [ITEM] "legal*, litigation*";
        Part [REPORT, FOREIGN, ANNUAL, PROSPECTUS] "^legal proceedings, ^legal and administrative proceedings, \
            ^legal and arbitration proceedings";
        Part [NOTE] "legal, litigation";
    }
    VOTES "shareholder_votes" "The results of shareholders' votes" { Part [ITEM] "submission*, vote*"; }
    RESERVED "reserved" "An Item that the form leaves empty" { Part [ITEM] "reserved*, removed*"; }
    MINE_SAFETY "mine_safety" "Mine safety violations" { Part [ITEM] "mine, mining*"; }
    OFFICERS "executive_officers" "Who the executive officers are" {
        Part [ITEM] "officers*";
        Part [REPORT, PROXY] "^executive officers$, ^executive officers of, ^our executive officers$, \
            ^information about our executive officers";
    }
    EQUITY_MARKET "equity_market" "Where the shares trade, their prices and their holders" {
        Part [ITEM] "market for*, market price*, common equity*, common stock*, trading market*, offer and listing*";
        Chapter [ANNUAL, PROSPECTUS] "^market for securities, ^market for common, ^market for our, \
            ^market for registrant*, ^market for the registrant*, ^price range of, ^market price of and, \
            ^market price and dividend*";
        Loose [ANNUAL] "^common stock information, ^common stock data, ^common stock price*, ^stock price*";
    }
    SELECTED_DATA "selected_financial_data" "The main figures of several years" {
        Part [ITEM] "selected*";
        Chapter [REPORT, FOREIGN, ANNUAL, PROSPECTUS] "^selected financial data, ^selected consolidated financial, \
            ^selected historical financial, ^selected historical consolidated, ^selected combined financial";
    }
    MDA "mda" "Management's discussion and analysis" {
        Part [ITEM] "discussion*, plan of operation*, narrative analysis*, financial review*, md a";
        Chapter [REPORT, FOREIGN, ANNUAL, PROSPECTUS, RELEASE] "managements discussion*, management s discussion*, \
            management discussion*, ^operating and financial review";
    }
    MARKET_RISK "market_risk" "Exposure to interest rates, currencies and prices" {
        Part [ITEM] "market risk*, quantitative*, qualitative*";
        Part [REPORT, FOREIGN, ANNUAL, PROSPECTUS] "^quantitative and qualitative disclosure*, \
            ^qualitative and quantitative disclosure*";
    }
    STATEMENTS "financial_statements" "The statements, the auditor's report, and notes with no topic of their own" {
        Part [ITEM] "financial statement*, financial information*, supplementary data*";
        Chapter [PROSPECTUS] "^index to financial statements, ^index to consolidated financial, \
            ^index to the financial statements, ^index to the consolidated financial";
        Loose [REPORT, FOREIGN, ANNUAL, PROSPECTUS, RELEASE] "financial statements$, financial statements unaudited$, \
            balance sheets, consolidated balance sheet, condensed balance sheet, consolidated statement*, \
            condensed statement*, consolidated income statement*, consolidated cash flow statement*, \
            ^statements of, statement of operations, statement of income, statement of cash flows, \
            statement of financial position, ^report of independent, ^independent auditors report";
        Part [NOTE] "balance sheet, financial statement";
    }
    ACCOUNTANT_CHANGES "accountant_changes" "Changes of auditor, and disagreements with one" {
        Part [ITEM] "disagreement*, changes in and*, certifying accountant*";
        Chapter [PROSPECTUS] "^changes in and disagreements";
    }
    CONTROLS "controls" "Disclosure controls, and internal control over financial reporting" {
        Part [ITEM] "controls*";
        Chapter [REPORT, ANNUAL] "^controls and procedures$";
        Part [ANNUAL] "^disclosure controls, report on internal control";
    }
    OTHER "other_information" "Other events and information" {
        Part [ITEM] "other information*, other events*, other matters*";
        Chapter [PROXY] "^other matters$, ^other business$";
        Loose [PROXY] "^other information$, ^additional information$";
    }
    INSPECTIONS "foreign_inspections" "Jurisdictions that prevent inspections of auditors" {
        Part [ITEM] "foreign jurisdiction*";
    }
    DIRECTORS "directors_and_officers" "Who the directors and officers are" {
        Part [ITEM] "directors*, trustees*";
        Chapter [PROSPECTUS] "^management$, ^directors executive officers";
        Chapter [ANNUAL, PROSPECTUS] "^directors and officers$, ^directors and executive officers$";
        Loose [PROXY] "^directors$, ^directors and executive officers$, ^directors corporate governance, \
            ^management$, ^nominees, ^director nominees";
    }
    COMPENSATION "executive_compensation" "What the executives are paid" {
        Part [ITEM] "compensation*, remuneration*";
        Chapter [PROSPECTUS, PROXY] "^executive compensation$, ^executive compensation and, \
            ^executive officer compensation$, ^compensation of executive officers, ^compensation of named, \
            ^executive and director compensation, ^director and executive compensation, \
            ^director and officer compensation, ^compensation of directors and, ^remuneration of";
        Chapter [PROXY] "^compensation discussion, ^named executive officer compensation, ^neo compensation$";
        Part [PROSPECTUS, PROXY] "summary compensation table*, ^executive compensation table*, ^compensation tables, \
            compensation committee report, ^report of the compensation committee, grants of plan based awards, \
            outstanding equity awards, ^potential payments, pay ratio, ^pay versus performance, ^pay vs performance";
        Loose [PROXY] "^executive compensation, ^pension benefits, ^nonqualified deferred, ^option exercises, \
            ^option grants, ^employment agreements";
        Part [FOREIGN] "^compensation$, ^compensation of directors, ^executive compensation$";
    }
    OWNERSHIP "security_ownership" "Who owns the shares" {
        Part [ITEM] "ownership*, major shareholders*, control of registrant*";
        Chapter [PROSPECTUS, PROXY] "^security ownership, ^principal stockholders, ^principal shareholders, \
            ^principal and selling, ^beneficial ownership of, ^stock ownership$, ^share ownership$, \
            ^stock ownership of, ^stock ownership information, ^voting securities and principal";
        Loose [PROXY] "^ownership of, ^beneficial ownership, ^section 16 a, ^delinquent section 16";
    }
    RELATIONSHIPS "related_transactions" "Dealings with related parties" {
        Part [ITEM] "relationships*, related transactions*, interest of management*";
        Chapter [ANNUAL, PROSPECTUS, PROXY] "^certain relationships, ^certain transactions$, ^interest of management";
        Part [FOREIGN, ANNUAL, PROSPECTUS, PROXY] "^related party transactions, ^related person transactions, \
            transactions with related";
        Part [NOTE] "related part*, transactions with affiliate*";
    }
    FEES "accountant_fees" "The auditor and its fees" {
        Part [ITEM] "fees*, principal account*";
        Part [ANNUAL, PROXY] "^principal accountant fees, ^principal accounting fees, ^audit fees, \
            ^audit and non audit fees, ^fees paid to, ^external auditor service fees";
    }
    EXHIBITS "exhibits" "The list of exhibits" {
        Part [ITEM] "exhibit*";
        Part [PROSPECTUS] "^exhibits$, ^exhibits and financial, ^exhibit index$, ^index to exhibits$";
    }
    SUMMARY "summary" "The document's own summary" {
        Part [ITEM] "summary*";
        Chapter [PROSPECTUS] "^prospectus summary$, ^prospectus supplement summary$";
        Chapter [PROXY] "proxy summary$, proxy statement summary$";
        Loose [PROSPECTUS] "^summary$";
    }
    SECURITY_SALES "securities_sales" "Unregistered sales and repurchases of securities" {
        Part [ITEM] "unregistered*, changes in securit*, change in securit*, use of proceeds*, purchases of equity*, \
            purchase of equity*, repurchase*, regulation s";
        Part [PROSPECTUS] "^recent sales of unregistered";
    }
    DEFAULTS "defaults" "Defaults on senior securities" { Part [ITEM] "default*"; }

    // Form 20-F.
    ADVISERS "advisers" "The names of directors, managers and advisers" { Part [ITEM] "identity of*"; }
    OFFER "offer_statistics" "The size and timetable of an offer" { Part [ITEM] "offer statistics*"; }
    KEY_INFORMATION "key_information" "Item 3 of a 20-F, apart from its risk factors and selected data" {
        Part [ITEM] "key information*";
    }
    FINANCIAL_INFORMATION "financial_information" "Dividend policy, and significant changes since the statements" {
        Part [ITEM] "financial information*";
    }
    ADDITIONAL "additional_information" "The charter, material contracts, and where to find more" {
        Part [ITEM] "additional information*";
        Chapter [PROSPECTUS] "^where you can find, ^where to find, ^available information$, ^additional information$";
    }
    OTHER_SECURITIES "other_securities" "Securities other than shares" {
        Part [ITEM] "securities other*, description of securities*";
    }
    HOLDER_RIGHTS "holder_rights" "Changes to the rights of holders" { Part [ITEM] "modification*"; }
    AUDIT_EXPERT "audit_committee_expert" "The audit committee's financial expert" {
        Part [ITEM] "financial expert*";
        Part [ANNUAL] "^audit committee financial expert";
    }
    ETHICS "code_of_ethics" "The code of ethics" {
        Part [ITEM] "ethics*";
        Part [ANNUAL] "^code of ethics";
    }
    EXEMPTIONS "listing_exemptions" "Exemptions from listing standards" { Part [ITEM] "exemption*"; }
    GOVERNANCE "corporate_governance" "The board, its committees and its practices" {
        Part [ITEM] "governance*";
        Chapter [PROXY] "^corporate governance$, ^corporate governance and, ^corporate governance at, \
            ^corporate governance matters, ^board of directors and corporate governance, ^governance$";
        Loose [PROXY] "corporate governance, ^board of directors and, ^board committees, ^committees of the board, \
            ^board leadership, ^board meetings, ^director independence";
    }
    INSIDER_TRADING "insider_trading" "Policies on insider trading" { Part [ITEM] "insider trading*"; }
    EXCHANGE_CONTROLS "exchange_controls" "Limits on moving money across borders" {
        Part [ITEM] "exchange controls*";
        Part [FOREIGN] "^exchange controls$";
    }
    TAXATION "taxation" "How holders of the securities are taxed" {
        Part [ITEM] "taxation*";
        Part [FOREIGN, PROSPECTUS] "^taxation$";
        Part [PROSPECTUS] "tax considerations, tax consequences";
    }
    OPTIONS "options" "Options to buy securities from the company" { Part [ITEM] "options to purchase*"; }

    // Form 8-K.
    AGREEMENT "material_agreement" "A new material agreement" { Part [ITEM] "entry into*, definitive agreement*"; }
    TERMINATION "agreement_termination" "The end of a material agreement" { Part [ITEM] "termination*"; }
    BANKRUPTCY "bankruptcy" "Bankruptcy or receivership" {
        Part [ITEM] "bankruptcy*";
        Part [NOTE] "bankruptcy, chapter 11";
    }
    ACQUISITION "acquisition_or_disposition" "Businesses and assets bought or sold" {
        Part [ITEM] "acquisition*, disposition*";
        Part [NOTE] "acquisition*, business combination*, merger*, divestiture*, disposition*";
    }
    RESULTS "results_of_operations" "The announcement of a period's results" {
        Part [ITEM] "results of operation*";
        Loose [RELEASE] "results$, highlights$, ^results of operations, ^financial overview, ^financial summary, \
            ^financial review";
    }
    OBLIGATION "financial_obligation" "A new financial obligation" {
        Part [ITEM] "creation of*, financial obligation*";
    }
    TRIGGER "triggering_event" "An event that accelerates an obligation" { Part [ITEM] "triggering*"; }
    EXIT_COSTS "exit_costs" "Restructuring, and the costs of leaving a business" {
        Part [ITEM] "exit or disposal*";
        Part [NOTE] "restructuring*, exit activities, exit costs";
    }
    IMPAIRMENT "impairment" "Write-downs of assets" {
        Part [ITEM] "impairment*";
        Part [NOTE] "impairment*";
    }
    DELISTING "delisting" "A notice of delisting" { Part [ITEM] "delisting*"; }
    NON_RELIANCE "non_reliance" "Earlier statements that were wrong" {
        Part [ITEM] "reliance*";
        Part [NOTE] "restatement*";
    }
    CONTROL_CHANGE "change_in_control" "A change in control of the company" { Part [ITEM] "in control*"; }
    OFFICER_CHANGES "director_and_officer_changes" "Directors and officers who come or go" {
        Part [ITEM] "departure*, resignation*, election of*, appointment of*, compensatory*";
    }
    CHARTER "charter_or_fiscal_year" "Changes to the charter, bylaws or fiscal year" {
        Part [ITEM] "articles*, bylaws*, fiscal year*";
    }
    SUSPENSION "trading_suspension" "A pause in trading under employees' plans" { Part [ITEM] "suspension*"; }
    SHELL "shell_status" "A company that ceases to be a shell" { Part [ITEM] "shell*"; }
    NOMINATIONS "director_nominations" "Shareholders' nominations of directors" { Part [ITEM] "nomination*"; }
    ABS_MATERIAL "abs_material" "Material on asset-backed securities" { Part [ITEM] "informational*"; }
    SERVICER "servicer_change" "A change of servicer or trustee" { Part [ITEM] "servicer*"; }
    CREDIT_SUPPORT "credit_enhancement" "A change in credit support" { Part [ITEM] "credit enhancement*"; }
    DISTRIBUTION "missed_distribution" "A distribution that was not made" { Part [ITEM] "distribution*"; }
    UPDATING "securities_act_updating" "An update on a pool of assets" { Part [ITEM] "updating*"; }
    STATIC_POOL "static_pool" "The record of earlier pools of assets" { Part [ITEM] "static pool*"; }
    REGULATION_FD "regulation_fd" "A disclosure under Regulation FD" { Part [ITEM] "regulation fd*, reg fd*"; }

    // Prospectuses.
    ABOUT_PROSPECTUS "about_prospectus" "How to read the prospectus" {
        Chapter [PROSPECTUS] "^about this prospectus, ^about the prospectus";
    }
    OFFERING "offering" "The terms of the offering, in brief" {
        Part [PROSPECTUS] "^the offering$, ^summary of the offering$, ^terms of the offering$";
    }
    FORWARD_LOOKING "forward_looking_statements" "The warning about forward-looking statements" {
        Chapter [PROSPECTUS] "forward looking statements$, forward looking information$";
        Part [ANNUAL, RELEASE] "forward looking statement*, forward looking information, ^safe harbor";
        Loose [REPORT, FOREIGN, PROXY] "forward looking statement*, forward looking information";
    }
    PROCEEDS "use_of_proceeds" "What the money raised is for" { Chapter [PROSPECTUS] "^use of proceeds$"; }
    DIVIDENDS "dividend_policy" "Whether dividends will be paid" {
        Chapter [PROSPECTUS] "^dividend policy$";
        Loose [ANNUAL] "^dividend policy$, ^dividends$, ^dividends and distributions$";
    }
    CAPITALIZATION "capitalization" "Debt and equity before and after the offering" {
        Chapter [PROSPECTUS] "^capitalization$, ^capitalization and indebtedness$, ^consolidated capitalization$";
    }
    DILUTION "dilution" "The gap between the price and the book value of a share" {
        Chapter [PROSPECTUS] "^dilution$";
    }
    SELLING_HOLDERS "selling_holders" "Who is selling" {
        Chapter [PROSPECTUS] "^selling stockholder*, ^selling shareholder*, ^selling securityholder*, \
            ^selling security holder*, ^the selling stockholder*, ^the selling shareholder*";
    }
    SECURITIES "description_of_securities" "The rights and terms of the securities" {
        Chapter [ANNUAL, PROSPECTUS] "^description of capital, ^description of our capital, ^description of share*, \
            ^description of securities, ^description of the securities, ^description of our securities";
        Part [PROSPECTUS] "^description of common, ^description of our common, ^description of preferred, \
            ^description of debt, ^description of the debt, ^description of notes, ^description of the notes, \
            ^description of warrants, ^description of the warrants, ^description of units, ^description of rights, \
            ^description of depositary, ^description of american depositary, ^description of ordinary";
        Loose [PROSPECTUS] "^description of";
    }
    FUTURE_SALES "future_sales" "Shares that may be sold later" {
        Chapter [PROSPECTUS] "eligible for future sale$";
    }
    UNDERWRITING "underwriting" "Who sells the securities, and how: the underwriting or plan of distribution" {
        Chapter [PROSPECTUS] "^underwriting$, ^underwriters$, ^underwriting conflict*, ^plan of distribution, \
            ^supplemental plan of distribution";
    }
    LEGAL_MATTERS "legal_matters" "The counsel who vouch for the securities" {
        Chapter [PROSPECTUS] "^legal matters$, ^legal opinion$, ^legal opinions$, ^validity of";
    }
    EXPERTS "experts" "The auditors and other experts relied on" {
        Chapter [ANNUAL, PROSPECTUS] "^experts$, ^interests of experts, ^interest of experts, \
            ^interests of named experts";
    }
    INCORPORATION "incorporation_by_reference" "Other filings that count as part of this one" {
        Chapter [PROSPECTUS] "^incorporation by reference$, ^incorporation of certain, ^incorporation of documents, \
            ^incorporation of information, ^documents incorporated by reference$, ^information incorporated by";
    }
    UNDERTAKINGS "undertakings" "What the issuer promises the SEC" { Part [PROSPECTUS] "^undertakings$"; }

    // Proxy statements.
    MEETING "meeting" "The meeting, and how to vote" {
        Chapter [PROXY] "^questions and answers, ^about the meeting, ^about the annual meeting, \
            ^information about the meeting, ^information about the annual meeting, ^information about voting, \
            ^voting information$";
        Loose [PROXY] "^notice of, ^general information";
    }
    PROPOSALS "proposals" "Matters put to a vote, other than those with a topic of their own" {
        Chapter [PROXY] "^proposals$";
        Loose [PROXY] "^proposal, ^approval of, ^amendment to, ^amendment of, ^shareholder proposal, \
            ^stockholder proposal";
    }
    ELECTION "director_election" "The election of directors" {
        Chapter [PROXY] "election of directors$, election of trustees$, ^election of class";
    }
    SAY_ON_PAY "say_on_pay" "The advisory vote on executives' pay" {
        Part [PROXY] "^advisory vote, ^advisory approval, ^advisory resolution, ^non binding advisory";
    }
    RATIFICATION "auditor_ratification" "The vote on the auditor" {
        Chapter [PROXY] "^ratification of, ^selection of independent, ^appointment of independent";
    }
    AUDIT_REPORT "audit_committee_report" "The audit committee's report" {
        Part [PROXY] "^audit committee report, ^report of the audit, ^audit and finance committee report";
    }
    DIRECTOR_PAY "director_compensation" "What the directors are paid" {
        Part [PROSPECTUS, PROXY] "^director compensation, ^directors compensation, ^compensation of directors, \
            ^non employee director compensation";
    }
    EQUITY_PLANS "equity_plans" "The shares set aside for pay" { Part [PROXY] "^equity compensation plan information"; }

    // Earnings releases.
    OUTLOOK "outlook" "Guidance for coming periods" { Part [RELEASE] "outlook, guidance, ^financial targets"; }
    CALL "conference_call" "The call with analysts" { Part [RELEASE] "conference call, webcast, earnings call"; }
    NON_GAAP "non_gaap" "Measures outside GAAP, and their reconciliations" {
        Part [RELEASE] "non gaap, non ifrs, ^reconciliation*, ^gaap to";
    }

    // Notes to the statements.
    ORGANIZATION "organization" "What the company is, as the first note tells it" {
        Part [NOTE] "organization$, business$, business operation*, nature of operations$, ^the company$, \
            ^organization and operations$, ^organization and principal, ^corporate information, ^general$, \
            background$, ^reporting entity";
    }
    POLICIES "accounting_policies" "The basis of presentation, policies and new standards" {
        Part [NOTE] "accounting polic*, accounting principles, basis of presentation, basis of preparation, \
            accounting pronouncement*, accounting standard*, accounting change*, principles of consolidation";
    }
    GOING_CONCERN "going_concern" "Doubt that the company can go on" { Part [NOTE] "going concern"; }
    REVENUE "revenue" "Revenue, and contracts with customers" { Part [NOTE] "revenue*, contracts with customers"; }
    SEGMENTS "segments" "Business segments and regions" {
        Part [NOTE] "segment*, geographic*, lines of business";
        Part [RELEASE] "segment results, segment information, segment data, segment highlights, segment performance";
    }
    TAXES "income_taxes" "Income taxes" { Part [NOTE] "income tax*, ^taxes$, ^taxation$, taxes on, deferred tax*"; }
    EPS "earnings_per_share" "Earnings per share" {
        Part [NOTE] "per share, per common share, per ordinary share, per unit, per common unit";
    }
    RECEIVABLES "receivables" "Receivables, loans made, and their allowances" {
        Part [NOTE] "receivable*, ^loans$, ^loans and allowance, ^loans and leases, ^loans net$, credit losses, \
            loan losses";
    }
    INVENTORY "inventory" "Inventories" { Part [NOTE] "inventor*"; }
    INVESTMENTS "investments" "Securities held, and stakes in other companies" {
        Part [NOTE] "investment*, ^securities$, marketable securities, debt securities, debt and equity securities, \
            equity securities, equity method, equity investment*, available for sale, joint venture*";
    }
    FIXED_ASSETS "property_and_equipment" "Property, plant and equipment" {
        Part [NOTE] "property and equipment, premises and equipment, plant and equipment, property equipment, \
            property plant, fixed assets";
    }
    INTANGIBLES "goodwill_and_intangibles" "Goodwill and intangible assets" { Part [NOTE] "goodwill, intangible*"; }
    LEASES "leases" "Leases" { Part [NOTE] "lease, leases, leasing, right of use"; }
    DEBT "debt" "Borrowings and credit lines" {
        Part [NOTE] "debt, debts, borrowing*, borrowed funds, indebtedness, note payable, notes payable, loan payable, \
            loans payable, mortgages payable, line of credit, lines of credit, credit facilit*, credit agreement*, \
            credit arrangement*, convertible note*, senior notes, promissory note*, debenture*, term loan*, bank loan*, \
            financing arrangements";
    }
    FAIR_VALUE "fair_value" "Fair values, and financial instruments at large" {
        Part [NOTE] "fair value*, financial instruments";
    }
    DERIVATIVES "derivatives" "Derivatives and hedges" { Part [NOTE] "derivative*, hedg*"; }
    BENEFITS "retirement_benefits" "Pensions and other benefit plans" {
        Part [NOTE] "pension*, postretirement, post retirement, retirement plan*, retirement benefit*, benefit plan*, \
            employee benefit*, 401 k, savings plan*, defined contribution, profit sharing";
    }
    STOCK_PAY "stock_compensation" "Pay in shares and options" {
        Part [NOTE] "stock based, share based, equity based, unit based, stock compensation, equity compensation, \
            stock option*, share option*, incentive plan*, equity incentive, stock plan*, stock award*";
    }
    EQUITY "equity" "Share capital and other equity" {
        Part [NOTE] "equity, stockholders deficit, shareholders deficit, capital stock, common stock, preferred stock, \
            share capital, common shares, partners capital, comprehensive income, comprehensive loss, warrants";
    }
    COMMITMENTS "commitments_and_contingencies" "Commitments, guarantees and contingent losses" {
        Part [NOTE] "commitment*, contingenc*, contingent liabilit*, guarantees";
    }
    DISCONTINUED "discontinued_operations" "Operations ended or held for sale" {
        Part [NOTE] "discontinued, assets held for sale";
    }
    QUARTERS "quarterly_data" "The figures of each quarter" { Part [NOTE] "quarterly"; }
    SUBSEQUENT "subsequent_events" "Events after the period's end" { Part [NOTE] "subsequent event*, events after"; }
}
