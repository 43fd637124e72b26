"""Chinese."""

from graphmem.languages.language import Language

_NUMBERS = ("一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二")
_WE = "(?:我们?)?"
_MENTION = "(?:提[到起及]|写[到过]|聊[到起过]|谈[到起]|说[到起]|记录|讨论)[了过]?"
_WHEN = "是?在?(?:什么时候|何时|哪一?天)"


def _asking_when(which: str) -> str:
    return f"""
        {_WE}{which}{_MENTION}@{_WHEN} {_WE}{_WHEN}{which}{_MENTION}@的?
        {_WE}{which}{_WHEN}{_MENTION}@的? @{which}(?:出现|被提到){_WHEN}
    """


LANGUAGE = Language(
    code="zh",
    spaced=False,
    # Search
    stop_words="""
        为什么 什么时候 什么 哪里 哪儿 哪个 哪些 怎么样 怎么 怎样 如何
        多少 我们 你们 他们 是不是 有没有 请问 一下 是谁 谁 吗 呢
    """,
    particles="的 了 是 在 我 你 他 她 和 与 有 吧 啊",
    talk_words="讨论 聊 聊了 说 说了 谈 谈了 发生 做 做了 记得 提到 告诉 现在 目前 以前 之前",
    first_person="我",
    second_person="你 您",
    past_tense="了 过",
    relation_questions="""
        lives_in: 居住 住在 住 住址 地址 搬到 搬家
        lives_in: 家 + 家在
        works_at: 工作 上班 任职 就职 + 哪 谁 公司 单位 地方 什么时候 吗
        works_at: 公司 单位 雇主 + 哪 什么 谁
        works_on: 项目 + 做 负责 参与
        job_title: 工作 + 什么工作 工作是什么
        job_title: 职位 职业 职务
        studies_at: 上学 读书 学习 就读 留学 + 哪 学校 大学
        born_in: 出生 + 哪里 哪儿 在哪 地方 城市 国家 出生地
        born_in: 老家 哪里人
        birthday: 生日
        birthday: 出生 + 时候 哪天 哪一天 哪年 哪一年 日期
        age birthday: 岁 多大 年龄
        married_to: 结婚 妻子 丈夫 老婆 老公 配偶
        reports_to: 上司 老板 领导 汇报
        friend_of: 朋友
        sibling_of: 兄弟 姐妹 哥哥 弟弟 姐姐 妹妹
        knows: 认识
        member_of part_of: 成员 属于
        speaks: 语言 外语 + 会 说 讲 懂
        owns: 拥有
        uses: 使用 用 + 什么 哪 谁
        likes: 喜欢 爱好
        dislikes: 不喜欢 讨厌
        prefers: 更喜欢 偏好
        allergic_to: 过敏
        owes: 欠
        plans_to: 打算 计划
        status: 状态
        stage: 阶段
        priority: 优先级
        deadline: 截止 期限
        weight: 体重 多重
        price: 价格 多少钱
        salary: 工资 薪水 收入
        met: 见过 见了 见面
        visited attended: 去过 参加
        bought: 买
        sold: 卖
    """,
    relation_fillers="""
        哪 哪家 哪所 哪座 哪种 哪天 哪一天 几 几月 几号 几种 城市 国家 地方 日期 时间 东西 钱
        过 对 跟 向 都 还 啥 叫 名字 曾经 如今 当时 一直 哪裡 哪兒 什麼 現在
    """,
    # Messages to an agent
    small_talk="[你您]好[吗啊呀]? 早上好 晚上好 早安 晚安 [谢謝][谢謝][你您]? 多谢 再见 好的 嗨 [哈嗯]++",
    operators="乘以? 除以 加上? 减去?",
    arithmetic_words="等于 多少 是 几 请问 计算",
    correction_words="不是.{1,12}[，,而]是 不对 错了 其实 应该是 改[成到为了] 取消 推迟 不再 更正",
    supersedes="取代 替代",
    superseded_by="被取代为",
    superseded_states="已取代 已废弃 过时",
    question_words="什么 哪 谁 几 多少 怎么 吗",
    # Looking back
    looking_back_words="我 次 最",
    asides="请问 呢",
    date_leads="在",
    activity_questions="""
        我们?[都在主要]*(?:忙|做|干|写|研究|完成)[了过]?些?(?:什么|啥|哪些)(?:事情?|工作|笔记|任务|项目)?呢?
    """,
    people_questions="我们?都?(?:见[了过]谁|[和跟]谁(?:见|聊)[了过]?[面天]?)",
    recently="最近 近来 这段时间",
    first_questions=_asking_when("(?:第一次|最早|首次)"),
    last_questions=_asking_when("(?:最后一次|最近一次|上一?次|最后)"),
    count_questions=f"""
        {_WE}(?:一共)?{_MENTION}@(?:多少|几)次 {_WE}(?:一共)?{_MENTION}(?:多少|几)次@
        @出现[了过](?:多少|几)次
    """,
    decision_questions="""
        (?:(?:关于|对于?)@)?我们?(?:做[了过出]+(?:什么|哪些)决[定策]|决定了什么|是?怎么决定的)
        我们?(?:关于|对于?)@(?:做[了过出]+(?:什么|哪些)决[定策]|的决定是什么)
        (?:我们?为什么|为什么我们?)(?:决定|选择|选|放弃|改用|弃用|不用)了?@了?
    """,
    decision_labels="决定 决策 決定 決策",
    deciding=r"[决決]定(?![了着性于权论因的我你他她]\w|\w{1,5}[之以]?前[，,])",
    changing_course="放弃(?!的) 弃用 停用 改用 选择[了使]用? 换成了 换到了",
    deciding_words="决定 決定 放弃 弃用 停用 改用 选择 换成 换到",
    deciders="我们?",
    deciding_fillers="最终的? 最后 终于 已经? 还是 现在 今天 昨天 暂时 就 也 才 彻底 果断",
    supposing="如果 假如 要是 一旦 无论 是否",
    using="[使改采]?用 暂时 继续",
    giving_up="放弃了? 弃用了? 停用 不再使?用 而不是 取代 代替",
    because="因为 由于 (?:核心|主要)?原因(?:还?是|在于)?",
    therefore="所以 因此 于是",
    reason_labels="原因 理由 为什么 背景",
    # Dates
    short_months=tuple(f"{number}月" for number in _NUMBERS),
    weekdays=tuple(f"(?:星期|周|礼拜){day}" for day in (*_NUMBERS[:6], "[日天]")),
    short_weekdays="週[一二三四五六日天]",
    seasons=("春天", "夏天", "秋天", "冬天"),
    units=("天", "周 星期 礼拜", "月", "年"),
    near_days=(
        "(?<!大)前天",
        "昨[天晚日]",
        "今[天晚日早]",
        "明[天晚日]",
        "(?<![大之以然最])后天(?![晴气性])",
    ),
    last_this_next=("上?上个? 去个?", "[这本今]个?", "下?下个? 明个?"),
    numbers=("一", "二 两", *_NUMBERS[2:10], *(f"十{number}" for number in _NUMBERS[:9])),
    tens=tuple(f"{number}十" for number in _NUMBERS[1:9]),
    half="半",
    counters="个",
    ago="以?前",
    lately="最近 过去",
    ordinal_endings="日 月 周",
    year_words="年",
    on="于",
    # Notes
    yes="是",
    from_words="自从 从 從 自",
    to_words="直到 截至 截止到? 到 至",
    ended_words="[结結]束[于於]?",
    from_suffixes="起 以来 开始",
    to_suffixes="为止 止",
    ended_suffixes="结束 結束",
    present="今 今天 现在 目前",
    vague_dates="[昨明][天年] 去年",
    date_fillers="年 初 底 末 春 夏 秋 冬",
    date_keys="日期 时间 生日",
    non_date_keys="版本 编号 标题",
    created_keys="创建时间 创建日期 创建于 創建時間 創建日期 建立時間 建立日期",
    bookkeeping_keys="修改时间 更新时间",
    telling_keys="作者 评分 评价 发布日期 发布时间 出版日期 电话 手机",
    conflict_copies="冲突副本 衝突的?複本",
    untitled="未命名 无标题",
    index_titles=r"目录 索引 首页 未命名(?:_\d+)?",
    filing_tags="日记 待办 草稿",
    template_folders="模[板版]",
    people_folders="人物 联系人",
    person_types="人物 人 联系人",
    summary_words="(?:年度|季度|月度)?(?:总结|總結|回顾|复盘)",
    constitutions="宪法 憲法",
    principle_types="原则",
    # Names
    owner_words="我",
    readings="""
        重,zhong,chong 行,xing,hang 乐,le,yue 长,chang,zhang 会,hui,kuai 都,du,dou 地,di,de 的,de,di 得,de,dei
        了,le,liao 着,zhe,zhao,zhuo 还,hai,huan 调,diao,tiao 传,chuan,zhuan 藏,cang,zang 朝,chao,zhao
        曾,ceng,zeng 单,dan,shan 解,jie,xie 区,qu,ou 查,cha,zha 仇,chou,qiu 沈,shen,chen 朴,pu,piao
        厦,sha,xia 省,sheng,xing 觉,jue,jiao 角,jiao,jue 率,lu,lv,shuai 弹,dan,tan 便,bian,pian
        参,can,shen 差,cha,chai,ci 降,jiang,xiang 校,xiao,jiao 系,xi,ji 模,mo,mu 没,mei,mo 似,si,shi
        给,gei,ji 薄,bao,bo 露,lu,lou 落,luo,la 血,xue,xie 宿,su,xiu 属,shu,zhu 盛,sheng,cheng
        恶,e,wu 壳,ke,qiao 圈,quan,juan 奇,qi,ji 强,qiang,jiang 卡,ka,qia 蚌,bang,beng 秘,mi,bi
        泊,bo,po 埋,mai,man 塞,sai,se 削,xiao,xue 钥,yao,yue 粘,zhan,nian 择,ze,zhai 折,zhe,she
        什,shen,shi 咖,ka,ga 大,da,dai 绿,lu,lv 女,nu,nv 旅,lu,lv 律,lu,lv 吕,lu,lv
    """,
    # Relations and their values
    relation_translations="""
        status,状态 priority,优先级 deadline,截止日期 lives_in,住在 works_at,就职于 birthday,生日
        author,作者 type,类型 project,项目 knows,认识 likes,喜欢
    """,
    opposed_relations="喜欢,不喜欢 喜欢,讨厌",
    personal_relations="认识 作者",
    meeting_relations="参与者 参会人",
    lifelong_relations="生日 出生地 出生日期",
    changeable_relations="住在",
    deadline_relations="截止日期",
    status_relations="状态",
    state_relations="阶段",
    label_relations="类型 分类 优先级",
    open_states="进行中",
    resting_states="暂停 搁置",
    closed_states="完成 已完成 结束 已结束 归档 已归档 取消 已取消",
    under_way="进行中 计划中 待办",
    work_words="推进 开发 修复 继续做",
    # Loose ends
    todo_tags="待办 待辦 待处理",
    someday_words="某天 将来 有空 持续 长期",
    gap_marks="(?<![期等对有亟])待(?:补充|完善|总结|整理|研究|填坑)(?!的)",
    unread_states="想[读看] 待[读看] 未[读看]",
    rating_relations="我的评分 个人评分",
    clipping_relations="作者 来源",
    clipping_folders="剪藏 摘录 转载",
    manuscript_folders=r"\w{0,2}草稿箱? 已发[布表]\w{0,2}",
    intentions=r"""
        我们?(?:打算|计划|准备|决定|预测|预计|希望|争取)
        (?<![^，。：；\s])(?:打算|计划|争取|希望)
    """,
    hence="[之以]?[内后]",
    half_a_year="半年",
    year_end="年[底末]",
    # Checking a model's claims
    third_person="他 她 它 他们 她们 我们 这 那",
    negations="不 没 未",
    contrasts="但 就 过 错 久",
    number_words="半,2 两,2 兩,2 俩,2 千,1000 万,10000 萬,10000 亿,100000000",
    # Privacy
    everyday_titles="""
        工作 生活 学习 學習 日记 日記 笔记 筆記 计划 計劃 目标 目標 项目 項目 任务 任務 待办 待辦 会议
        會議 健康 家庭 朋友 财务 財務 预算 預算 旅行 读书 讀書 阅读 閱讀 写作 寫作 想法 购物 購物 照片
        音乐 音樂 个人 個人 私人 其他 草稿 模板 附件 归档 歸檔 文档 文檔 测试 測試 今天
    """,
    password_labels="密[码碼] 口令",
    key_labels="密[钥鑰] 令牌",
    label_verbs="是 为 改成了?",
    password_words="密[码碼]",
    key_words="密[钥鑰]",
    card_code_labels="安全[码碼]",
    card_code_fillers="是 为",
)
