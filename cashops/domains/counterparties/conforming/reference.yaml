# The built-in reference tables, which the files of rules/counterparties/ extend. Entries are separated by commas.

# Beside every ISO 3166 name and code.
countries:
  AE: uae, emirates, dubai, abu dhabi
  BA: bosnia
  BN: brunei
  CD: dr congo, drc, democratic republic of the congo, congo kinshasa
  CG: congo brazzaville
  CH: schweiz, suisse, svizzera
  CI: ivory coast
  CN: prc, mainland china
  CV: cape verde
  DE: deutschland
  DK: danmark
  EE: eesti
  ES: espana
  FI: suomi
  FM: micronesia
  GB: uk, great britain, britain, england, scotland, wales, northern ireland, england and wales
  GR: el, hellas
  HK: hong kong sar
  IE: republic of ireland, eire
  IT: italia
  KN: st kitts and nevis, nevis
  KP: dprk
  KR: republic of korea, korea south
  KY: cayman, caymans
  LC: st lucia
  MK: macedonia
  MM: burma
  MO: macau
  NL: holland, the netherlands, nederland
  "NO": norge
  PL: polska
  PS: palestine
  RU: russia, rossiya
  SE: sverige
  SZ: swaziland
  TL: east timor
  TR: turkey
  US: america
  VA: vatican, vatican city
  VC: st vincent and the grenadines
  VG: bvi
  VI: us virgin islands
  XK: xk, kosovo

# Beside those in GLEIF's list, by family. `anywhere` forms are dropped wherever they stand; the others are also words or initials, so only at the end.
legal_forms:
  limited:
    anywhere: >-
      llc, ltd, gmbh, sarl, ooo, ltda, tov, eood, ood, doo, uab, pty, pvt, pte, sdn bhd, sp z oo, sp zoo, pllc, bvba,
      sprl, fze, fzco, fzc, fzllc, dmcc, limited liability company, limited liability co, limited liability,
      private limited company, private limited, company limited by guarantee, company limited by shares,
      limited by guarantee, limited by shares, unlimited liability company, professional limited liability company,
      proprietary limited, company limited, limited company,
      gesellschaft mit beschrankter haftung, societe a responsabilite limitee, besloten vennootschap, limited sirketi,
      obshchestvo s ogranichennoi otvetstvennostyu, obshchestvo s ogranichennoy otvetstvennostyu,
      obschestvo s ogranichennoi otvetstvennostyu, obschestvo s ogranichennoy otvetstvennostyu,
      obshchestvo s ogranichennoi otvetstvennostiu, obshchestvo s ogranichennoy otvetstvennostju,
      tovarystvo z obmezhenoyu vidpovidalnistyu, spolka z ograniczona odpowiedzialnoscia,
      societa a responsabilita limitata, sociedad limitada, sociedade limitada, spolecnost s rucenim omezenym, spol sro,
      korlatolt felelossegu tarsasag, drustvo s ogranicenom odgovornoscu, societatea cu raspundere limitata, anpartsselskab,
      uzdaroji akcine bendrove, sabiedriba ar ierobezotu atbildibu, osauhing, osakeyhtio, sendirian berhad, godo kaisha,
      ug haftungsbeschrankt, unternehmergesellschaft, cong ty tnhh, perseroan terbatas, designated activity company,
      sociedad de responsabilidad limitada, s de rl de cv, s de rl, you xian gong si, you xian ze ren gong si
    end: >-
      limited, limitada, lda, bv, srl, sl, slu, sro, kft, aps, oy, ou, sia, ug, mbh, eurl, wll, lc, too, ltd sti, fz, ehf,
      shpk, dooel, epe, ike, sagl, srls, sarlu, eireli, eirl, ulc, cyf, teoranta, tnhh, mchj, osoo, mmc, taa
  corporation:
    anywhere: >-
      inc, incorporated, plc, jsc, ojsc, cjsc, pjsc, oao, zao, pao, ao, joint stock company, joint stock co,
      open joint stock company, closed joint stock company, public joint stock company, private joint stock company,
      public limited company, aktiengesellschaft, societe anonyme, sociedad anonima, naamloze vennootschap,
      aktsionernoe obshchestvo, otkrytoe aktsionernoe obshchestvo, zakrytoe aktsionernoe obshchestvo,
      publichnoe aktsionernoe obshchestvo, aktsionernoe obschestvo, otkrytoe aktsionernoe obschestvo,
      zakrytoe aktsionernoe obschestvo, publichnoe aktsionernoe obschestvo, aktsionernoye obshchestvo, anonim sirketi,
      otkrytoye aktsionernoye obshchestvo, zakrytoye aktsionernoye obshchestvo, publichnoye aktsionernoye obshchestvo,
      societa per azioni, societe par actions simplifiee, sociedade anonima, spolka akcyjna, akciova spolecnost,
      aktiebolag, aksjeselskap, aktieselskab, kabushiki gaisha, cong ty co phan, chusik hoesa,
      sa de cv, sapi de cv, sociedad anonima de capital variable, kabushiki kaisha, gu fen you xian gong si
    end: >-
      corp, corporation, ag, sa, sas, sal, sae, sac, nv, spa, ab, as, asa, oyj, se, kk, bhd, berhad, zrt, nyrt, ad, pc,
      sasu, sau, saa, saic, saog, saoc, bsc, qsc, qpsc, zat, ksc, kscp, psc, pcl, tbk, hf, ead, dd, kgaa, sab de cv, prat
  partnership:
    anywhere: >-
      llp, lllp, pllp, rllp, limited partnership, limited liability partnership, limited liability limited partnership,
      general partnership, exempted limited partnership, gmbh and co kg, kommanditgesellschaft
    end: lp, kg, ohg, gbr, sp j, sp k, kkt, sca, jtd, snc, scs, scsp, vof, cv, s en c, y cia s en c
  other:
    anywhere: >-
      federal state unitary enterprise, state unitary enterprise, fgup, gup, public company, private company,
      federalnoe gosudarstvennoe unitarnoe predpriyatie, gosudarstvennoe unitarnoe predpriyatie, unitary enterprise,
      republican unitary enterprise, respublikanskoe unitarnoe predpriyatie, unitarnoe predpriyatie, fgbu, fku,
      federal state budgetary institution, federalnoe gosudarstvennoe byudzhetnoe uchrezhdenie
    end: co, company, and co, and company, cia, y cia, et cie, cie, coop, cooperative, ev, nfp, cic, sc, gong si

name_words:
  # Dropped.
  noise: >-
    the, of, and, in, company, kompaniya, compania, compagnie, named after, imeni,
    for, de, del, la, le, les, el, al, y, et, und, der, di, da, do, van, ve, dba, no
  # Weigh little, however small the data.
  common: >-
    academy, advisors, agency, air, america, american, asset, associates, association, auto, bank, brothers, building,
    bureau, business, capital, care, center, central, chemical, church, city, club, college, commercial, communication,
    community, construction, consulting, corporation, council, county, department, design, development,
    distribution, electric, electronic, energy, engineering, enterprise, equipment, estate, europe, exchange, export,
    finance, financial, food, foundation, freight, fund, gas, general, global, group, health, hospital, hotel,
    import, industrial, industry, institute, insurance, international, investment, laboratory, limited, logistics,
    management, manufacturing, marine, maritime, market, marketing, media, medical, mining, motor, national, network,
    new, office, oil, organization, partners, petroleum, plant, power, product, production, property, public, real,
    research, resources, restaurant, retail, saint, school, science, scientific, security, service, shipping, society,
    software, solution, sons, state, store, supply, system, technical, technology, trade, trading, transport, travel,
    trust, united, university, ventures, works, world
  # A name that has one is never merged by score with a name that lacks it.
  marker: >-
    north, south, east, west, northeast, northwest, southeast, southwest, northern, southern, eastern, western,
    holding, holdco, topco, midco, bidco, finco, opco, propco, gp, feeder, offshore, onshore, nominees, trustee
  # What each is written as. A number is a marker too.
  spellings:
    "1": one, first
    "2": ii, two, second
    "3": iii, three, third
    "4": iv, four, fourth
    "5": five, fifth
    "6": vi, six, sixth
    "7": vii, seven, seventh
    "8": viii, eight, eighth
    "9": ix, nine, ninth
    "10": ten, tenth
    "11": xi, eleven
    "12": xii, twelve
    "13": xiii
    "14": xiv
    "15": xv
    "16": xvi
    "17": xvii
    "18": xviii
    "19": xix
    "20": xx
    advisors: advisers, advisor
    asset: assets
    association: assn, assoc, asociacion, obedinenie, obyedineniye, obedineniye
    bank: banco, banque, banca
    commercial: comercial, commerciale, kommercheskiy, kommercheski, kommercheskii
    foundation: fundacion, fondation, fondazione, stiftung, stichting
    fund: fond, fonds, fondo
    financial: finansovaya, financiera, financiere
    industrial: promyshlennaya, promyshlenny, promyshlennyy, industriel, industrielle
    production: proizvodstvennoe, proizvodstvennoye, proizvodstvennaya, produccion
    scientific: nauchno, nauchny, nauchnyy, nauchnyi
    research: issledovatelski, issledovatelskiy, issledovatelskii, issledovatelsky
    state: gosudarstvennoe, gosudarstvennoye, gosudarstvenny, gosudarstvennaya
    trading: torgovy, torgovyy, torgovaya, comercializadora, ticaret
    brothers: bros, hermanos, gebruder, gebr, fratelli
    sons: hijos
    bureau: byuro, biuro
    business: biznes, biznesa, negocios
    central: tsentralny, tsentralnyy, tsentralnyi, tsentralnoe, tsentralnoye, tsentralnaya
    chemical: chemicals, khimicheski, khimicheskiy, khimicheskii, quimica
    concern: kontsern, konzern
    construction: stroitelnaya, stroitelny, construcciones, constructora, insaat
    design: konstruktorskoe, konstruktorskoye, konstruktorskiy, konstruktorski, konstruktorskii
    distribution: distribuidora, distribucion
    energy: energia, energiya, energie, enerji
    insurance: strakhovaya, strakhovanie, seguros, assurances, versicherung, sigorta
    logistics: logistic, logistika, logistica, logistik, lojistik
    marine: morskoe, morskoye, morskoi, morskoy, morskaya
    mechanical: mekhanicheski, mekhanicheskiy, mekhanicheskii, mekhanichesky
    machine building: mashinostroitelny, mashinostroitelnyy, mashinostroitelnyi, mashinostroitelnoe, mashinostroeniya
    instrument: instruments, priborostroitelny, priborostroitelnyy, priborostroitelnyi, priborostroeniya
    oil: neftyanaya, neftyanoi, neftyanoy
    russian: rossiski, rossiskaya, rossiskoe, rossiyskiy, rossiyskaya, rossiyskoye, rossiiskii, rossiiskaya
    shipping: naviera, denizcilik, sudokhodnaya
    shipbuilding: sudostroitelny, sudostroitelnyy, sudostroitelnyi, sudostroitelnaya
    transport: transportation, transportes, transports, transportnaya
    united: obedinennaya, obyedinennaya, obedinenny
    square: sq
    center: centre, ctr, cntr, centers, centres, tsentr
    communication: communications, comms
    corporation: corp, korporatsiya
    department: dept
    development: dev, developments, razvitie, razvitiya, desarrollos, desarrollo
    electronic: electronics
    engineering: eng, engg, inzhiniring, ingenieria, muhendislik
    enterprise: enterprises, predpriyatie, predpriyatiye, predpriiatie, empresa
    food: foods
    export: exp, exports
    import: imp, imports
    group: grp, grupo, groupe, gruppa, gruppe
    holding: holdings, hldgs, hldg, kholding
    hospital: hosp
    industry: industries, inds, industrias, industrie, promyshlennosti, sanayi
    institute: inst, institut, instituto
    international: intl, int, internacional, internationale
    investment: investments, invest, inversiones, investitsionnaya, investitsionny
    laboratory: laboratories, labs, lab
    management: mgmt, mgt, menedzhment, upravlyayushchaya, upravlyayuschaya
    manufacturing: mfg
    motor: motors
    national: natl, nacional, nationale, natsionalny, natsionalnaya
    north: nord, norte
    northeast: north east
    northwest: north west
    southeast: south east
    southwest: south west
    offshore: off shore
    east: ost
    south: sud, sur
    west: ouest, oeste
    organization: organisation, org
    plant: zavod, factory
    product: products
    property: properties
    saint: st
    school: schools, sch
    service: services, svcs, svc, servs, servicios, servis
    solution: solutions, resheniya, soluciones
    supply: supplies
    system: systems, sys, sistemy, sistemas, systeme
    technology: technologies, tech, tekhnologii, tekhnologiy, tecnologia, technologie, teknoloji
    university: univ, universitet, universidad

address_words:
  noise: >-
    the, of, and, de, la, no, nr, street, st, str, strasse, road, rd, avenue, ave, av, boulevard, blvd, drive, dr,
    lane, ln, place, pl, way, court, ct, parkway, pkwy, highway, hwy, square, sq, rue, calle, via, ul, ulitsa, d, dom,
    suite, ste, floor, fl, unit, room, office, building, bldg, po, box
  spellings:
    "n": north
    s: south
    e: east
    w: west
    "1": first
    "2": second
    "3": third
    "4": fourth
    "5": fifth

# By field and meaning, from the least to the most risk where that applies.
values:
  risk_rating:
    low: l, lo, low risk, minimal, very low, green
    medium: m, med, medium risk, moderate, standard, normal, amber
    high: h, hi, high risk, elevated, red
    critical: c, very high, vh, severe, extreme, prohibited, unacceptable
  pep_status:
    none: "no, n, false, f, 0, not pep, non pep, not a pep"
    pep: "yes, y, true, t, 1, politically exposed, rca, close associate, family member, former pep"
    domestic: domestic pep, local
    international_org: international organisation, international organization, international, io
    foreign: foreign pep
  counterparty_type:
    company: >-
      corporate, corporation, organisation, organization, business, legal entity, entity, legal person, llc, sme,
      partnership
    individual: person, natural person, private individual, retail, sole trader
    bank: financial institution, fi, credit institution
    fund: investment fund
    trust: ""
    government: public sector, public body, state, sovereign
    nonprofit: non profit, charity, ngo, foundation
  role:
    owner: shareholder, partner, member, parent, direct owner
    beneficial_owner: ubo, bo, ultimate beneficial owner, ultimate owner, psc, person with significant control
    director: officer, board member, secretary, manager, managing director, ceo, cfo, chair, trustee
    signatory: authorised signatory, authorized signatory, signer, attorney
  account_status:
    open: active, a
    dormant: inactive
    frozen: blocked, suspended
    closed: terminated
  disposition:
    open: new, pending, in review, under review, in progress
    false_positive: false alarm, fp, not suspicious
    no_action: closed, no further action, nfa, dismissed, risk accepted, unremediated, closed no action
    escalated: reported, sar, sar filed, str, str filed
    remediated: remedied, resolved, exited, offboarded
  finding_type:
    audit: internal audit, audit finding, control, control finding, compliance
    whistleblower: escalation, whistleblowing
    regulatory: regulator, supervisory, mra, mria, consent order

# Say that there is no value, in any field.
placeholders: n/a, null, nil, nan, unknown, not known, not available, not applicable, not provided, tbd, tba, tbc, missing

# E-mail domains that say nothing of who the sender is.
mail_providers: >-
  gmail.com, googlemail.com, yahoo.com, yahoo.co.uk, hotmail.com, hotmail.co.uk, outlook.com, live.com, msn.com, aol.com,
  icloud.com, me.com, gmx.de, gmx.net, web.de, mail.ru, yandex.ru, qq.com, 163.com, 126.com, proton.me, protonmail.com,
  comcast.net, att.net, sbcglobal.net, btinternet.com, orange.fr, facebook.com, linkedin.com
